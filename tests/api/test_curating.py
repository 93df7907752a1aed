"""Songs, reviews, tips, search and models."""

import json

import pytest

from corpus.models import Review, Song
from ranking.models import Tip
from tests.api.world import Api, text_of
from tests.factories import make_song
from tests.ranking.fakes import LINES
from workspace.models import FilePart, Job, ModelVersion

REVIEWS = [{"text": line, "likes": 9} for line in LINES]


@pytest.fixture
def api(db):
    return Api("curator")


@pytest.fixture
def curator(world):
    return Api(world.people["curator"])


def test_an_import_is_busy_until_its_tips_are_there(api, run_jobs):
    path = f"imports/{api('POST', 'imports/', {'song': {'title': '晚风', 'genre': '摇滚'}, 'reviews': REVIEWS})['id']}/"
    states = []
    for kind in ("corpus.import", "ranking.rank", "corpus.cut"):
        states.append((api("GET", path)["busy"], len(api.rows("songs/")), len(api.rows("tips/"))))
        run_jobs(kind)
    assert states == [(True, 0, 0), (True, 1, 0), (False, 1, 10)]
    assert [song["genre"] for song in api.rows("songs/?tips=awaiting&q=晚")] == ["rock"]
    assert api.rows("songs/?tips=finished") == api.rows("songs/?q=雨") == []


def test_submitting_again_changes_nothing_but_likes(api, run_jobs):
    for likes in (1, "1.2万"):
        song = {"external_id": "7", "title": "晚风"}
        submitted = api("POST", "imports/", {"song": song, "reviews": [{"text": LINES[0], "likes": likes}]})
        run_jobs("corpus.import")
    result = api("GET", f"imports/{submitted['id']}/")
    assert [result[name] for name in ("reviews", "duplicates", "likes_changed")] == [0, 1, 1]
    assert list(Review.objects.values_list("song__external_id", "likes")) == [("7", 12_000)]


def test_bad_rows_are_cleaned_or_named_and_commenters_are_not_stored(api, run_jobs):
    rows = [{"text": "半个\ud83d表\0情", "nickname": "路人甲"}, {"text": " "}, {"text": "长" * 6000}]
    rows.append({"text": "赞太多了", "likes": 10**30})
    submitted = api("POST", f"songs/{make_song().pk}/reviews/", {"reviews": rows})
    run_jobs("corpus.import")
    assert [skipped["row"] for skipped in submitted["skipped_rows"]] == [2, 3]
    assert "row 4" in submitted["notes"][0]
    assert list(Review.objects.order_by("pk").values_list("text", "likes")) == [("半个表情", None), ("赞太多了", None)]
    assert FilePart.objects.count() == 0


def test_reviews_may_name_their_own_songs_but_must_name_one(api, run_jobs):
    api("POST", "imports/", {"reviews": [{"song_id": "1", "song": "甲", "text": "好"}, {"song": "乙", "text": "妙"}]})
    run_jobs("corpus.import")
    assert list(Song.objects.order_by("pk").values_list("external_id", "title")) == [("1", "甲"), ("", "乙")]
    assert list(api.send("POST", "imports/", {"reviews": REVIEWS}).json()["error"]["fields"]) == ["song"]


def test_a_file_is_previewed_corrected_imported_and_undone(api, run_jobs):
    file = {"file": ("纸船.csv", f"评论,甲,乙\n{LINES[0]},3,40\n{LINES[1]},5,60\n".encode("gb18030"))}
    preview = api("POST", "imports/preview/", file)
    assert (preview["encoding"], list(preview["columns"]), preview["reviews"][0]["likes"]) == (
        "gb18030",
        ["text"],
        None,
    )

    song = make_song("别的歌")
    submitted = api("POST", "imports/file/", file | {"likes_column": "乙", "into": song.pk})
    run_jobs("corpus.import")
    assert [(row["text"], row["likes"]) for row in api.rows(f"songs/{song.pk}/reviews/")] == [
        (LINES[1], 60),
        (LINES[0], 40),
    ]
    assert api("POST", f"imports/{submitted['id']}/undo/")["state"] == "undone"
    assert api.rows(f"songs/{song.pk}/reviews/") == []


def test_a_song_can_be_sent_back_as_it_was_read_and_ids_stay_unique(api):
    song = api("POST", "songs/", {"title": "纸船", "external_id": "7", "lyrics": "啦啦"})
    assert api("PATCH", f"songs/{song['id']}/", song | {"singer": "某人", "review_count": 9}) == song | {
        "singer": "某人"
    }
    assert api.send("POST", "songs/", {"title": "别的", "external_id": "7"}).status_code == 422


def test_a_rejected_tip_is_replaced_and_a_stale_decision_is_a_conflict(world, curator):
    path = f"tips/{world.ids['tip']}/"
    seen, before = curator("GET", path), len(curator.rows("tips/?state=proposed"))
    assert seen["why"]["origin"] == "model"
    assert curator.send("POST", f"{path}decision/", {"state": "rejected"}).status_code == 422
    rejected = curator(
        "POST", f"{path}decision/", {"state": "rejected", "reason": "other", "revision": seen["revision"]}
    )
    assert (rejected["state"], rejected["decided_by"]) == ("rejected", curator.person.username)
    assert len(curator.rows("tips/?state=proposed")) == before
    assert (
        curator.send("POST", f"{path}decision/", {"state": "approved", "revision": seen["revision"]}).status_code == 409
    )


def test_the_export_holds_approved_tips_alone(world, curator):
    rows = map(json.loads, text_of(curator.send("GET", "exports/tips.jsonl", accept="application/jsonl")).splitlines())
    assert [row["text"] for row in rows] == [Tip.objects.get(state="approved").text]
    assert text_of(curator.send("GET", f"exports/tips.jsonl?song={make_song().pk}")) == ""


def test_search_finds_filters_and_learns_from_marks(world, curator):
    def texts(query):
        return [result["sentence"]["text"] for result in curator("GET", f"search/?{query}")["results"]]

    assert texts("q=铁皮屋顶&top=1") == texts("q=鼓&method=exact") == [LINES[1]]
    assert LINES[1] not in texts("q=铁皮屋顶&exclude_literal=true")
    assert texts("q=铁皮屋顶&tip=approved") == [LINES[0]]
    assert curator("GET", "search/songs/?q=鼓&method=exact")["results"][0]["song"]["title"] == "晚风"

    unfit = Tip.objects.get(text=LINES[1]).sentence_id
    saved = curator("POST", "impressions/", {"name": "雨", "q": "铁皮屋顶", "unfit": [unfit]})
    assert texts(f"impression={saved['id']}&top=1") == texts(f"q=铁皮屋顶&unfit={unfit}&top=1") != [LINES[1]]
    curator("POST", f"impressions/{saved['id']}/marks/", {"sentence": unfit, "fits": None})
    assert texts(f"impression={saved['id']}&top=1") == [LINES[1]]


def test_promoting_a_model_and_changing_a_setting_rank_again(world, curator):
    ModelVersion.objects.create(kind="style", number=1, uid="one")
    assert curator("POST", "models/1/promote/")["is_live"]
    assert curator("POST", "models/roll-back/")["number"] == 0
    Job.objects.filter(kind="ranking.rank").delete()
    before = curator("GET", "models/settings/")
    assert curator("PATCH", "models/settings/", {"top": 3}) == before | {"top": 3}
    assert Job.objects.filter(kind="ranking.rank").exists()
    assert curator.send("PATCH", "models/settings/", {"min_length": 99}).status_code == 422
