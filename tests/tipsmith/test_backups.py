import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session

from annotation.models import Answer, Verdict
from ranking.models import Tip
from tests.factories import make_song
from tests.processes import Machine
from tests.tipsmith.team import Team
from workspace import versions
from workspace.backups import back_up, restore, stored_models
from workspace.errors import Refusal
from workspace.models import AuditEntry, Person

pytestmark = pytest.mark.django_db(transaction=True)
RELEASES = sorted((Path(__file__).parent / "releases").glob("*.sqlite3.gz"))


def everything():
    kept = [model for model in stored_models() if model is not AuditEntry]
    return {model: list(model._base_manager.order_by("pk").values()) for model in kept}


def test_every_row_comes_back_also_by_way_of_a_sqlite_workspace(tmp_path, client_for):
    client_for(Team().people["admin"])
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "weights").write_bytes(b"\0\xff" * 99)
    version = versions.add("style", tmp_path / "model", {"labels": 60})
    before = everything()
    assert all(before[model] for model in (Answer, Verdict, Tip))

    back_up(tmp_path / "first")
    elsewhere = Machine(tmp_path / "elsewhere")
    elsewhere.run("restore", tmp_path / "first")
    elsewhere.run("backup", tmp_path / "second")
    Answer.objects.all().delete()
    make_song("备份之后才有的歌")
    kept = restore(tmp_path / "second", replace=True)

    assert everything() == before
    assert (versions.folder_of(version) / "weights").read_bytes() == b"\0\xff" * 99
    assert "备份之后才有的歌".encode() in kept.read_bytes()
    assert make_song().pk > max(song["id"] for song in before[apps.get_model("corpus.Song")])


def test_a_downloaded_backup_holds_people_but_not_their_sign_ins(client_for):
    client = client_for("admin")
    content = b"".join(client.post("/backups/").streaming_content)
    assert client.person.username.encode() in content
    assert Session.objects.get().session_key.encode() not in content


def test_a_backup_never_overwrites_a_file_nor_a_restore_a_workspace_unasked(tmp_path):
    make_song()
    back_up(tmp_path / "backup")
    with pytest.raises(Refusal, match="already exists"):
        back_up(tmp_path / "backup")
    with pytest.raises(Refusal, match="--replace"):
        restore(tmp_path / "backup")


def test_a_cut_short_foreign_or_newer_backup_is_refused_and_changes_nothing(tmp_path):
    make_song()
    before = everything()
    back_up(tmp_path / "newer")
    (tmp_path / "short").write_bytes((tmp_path / "newer").read_bytes()[:-5000])
    (tmp_path / "foreign").write_text("song,text")
    with closing(sqlite3.connect(tmp_path / "newer")) as database, database:
        database.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('corpus', '9999_x', '2099-01-01')")
    for name, reason in [("short", "not a whole"), ("foreign", "not a whole"), ("newer", "newer"), ("gone", "no file")]:
        with pytest.raises(Refusal, match=reason):
            restore(tmp_path / name, replace=True)
    assert everything() == before


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_the_workspace_of_each_release_still_opens_whole(tmp_path, client_for, run_jobs, release):
    (tmp_path / "old").write_bytes(gzip.decompress(release.read_bytes()))
    restore(tmp_path / "old")
    run_jobs()
    assert sorted(Answer.objects.values_list("person__username", "is_tip")) == [
        ("annotator", False),
        *[("annotator", True)] * 2,
        *[("colleague", False)] * 3,
        ("甲", True),
    ]
    assert Verdict.objects.get(note="说明").sentence.text == "晚风把夏天吹成了一封长信"
    curator = client_for(Person.objects.get(username="curator"))
    assert "晚风把夏天吹成了一封长信" in b"".join(curator.get("/desk/tips.csv").streaming_content).decode()
    assert curator.get(f"/desk/{Tip.objects.get(state='approved').song_id}/").status_code == 200
    curator.get("/search/", {"q": "下雨"})
    run_jobs()
    assert "铁皮屋顶" in curator.get("/search/", {"q": "下雨"}).text
