"""Real servers and workers, killed, starved and doubled. Set KILLS for a longer run."""

import os
import random
import sqlite3
import subprocess
import threading
import time
import uuid
from collections import Counter
from contextlib import ExitStack, closing, contextmanager, suppress

import psutil
import pytest
import requests
from django.db import connection
from django.db.models import Count

from annotation.campaigns import create_campaign
from annotation.models import Answer
from annotation.verdicts import Label, import_verdicts
from corpus.files.reviews import read_reviews
from corpus.importing.submitting import submit_reviews
from corpus.models import Review, Sentence, Song
from ranking.models import Run, SavedSettings
from ranking.scoring import reader_of
from tests import tiny_models
from tests.factories import make_person, make_sentence, make_song
from tests.processes import Machine, children_of, free_port, suite_database, wait_for
from tests.ranking.fakes import CHATTER, LINES
from workspace import jobs
from workspace.models import Job, ModelVersion, Worker

pytestmark = pytest.mark.django_db(transaction=True)
KILLS = int(os.getenv("KILLS", "6"))


def reviews_csv(songs, each):
    rows = (f"{song},{LINES[n % len(LINES)]}。{CHATTER[n]},{n}" for song in songs for n in range(each))
    return "\n".join(["song,text,likes", *rows]).encode()


def settled():
    return not Job.objects.filter(state__in=Job.OPEN).exists()


@pytest.fixture
def machine(tmp_path):
    """machine(name, **variables): another data folder on this test's database and broker, with short leases."""

    def make(name, **variables):
        quick = {"TIPSMITH_JOB_LEASE": "6", "TIPSMITH_STYLE": str(tiny_models.style())}
        return Machine(tmp_path / name, **suite_database() | quick | variables)

    return make


class Browser(requests.Session):
    """Sends a form until it is acknowledged, as a person does after "Not saved"."""

    def __init__(self, url, client):
        super().__init__()
        self.url, csrf = url, "x" * 32
        self.cookies.update({"sessionid": client.cookies["sessionid"].value, "csrftoken": csrf})
        self.headers.update({"X-CSRFToken": csrf, "HX-Request": "true"})

    def insist(self, path, data=None, files=None):
        for _ in range(600):
            with suppress(requests.RequestException):
                response = self.post(self.url + path, data, files=files, allow_redirects=False)
                assert response.status_code < 500
                return response
            time.sleep(0.1)
        raise TimeoutError(path)


@contextmanager
def killable_broker(folder):
    """Yields BROKER_URL and a way to lose every message. The embedded broker is a file, with no process to kill."""
    if connection.vendor == "sqlite":

        def empty():
            with closing(sqlite3.connect(folder / "broker.sqlite3", timeout=30)) as database, database:
                database.execute("DELETE FROM kombu_message")

        yield "", empty
        return
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    servers = [subprocess.Popen(command, stdout=subprocess.DEVNULL)]

    def kill():
        servers[-1].kill()
        servers[-1].wait()
        time.sleep(1)
        servers.append(subprocess.Popen(command, stdout=subprocess.DEVNULL))

    try:
        yield f"redis://127.0.0.1:{port}", kill
    finally:
        servers[-1].kill()


def keep_labelling(browser, campaign, acknowledged, stop):
    path, reply = f"/label/{campaign.pk}/send/", {"hand": []}
    while not stop.wait(0.1):
        form = {"action": "no", "item": reply["hand"][0], "token": uuid.uuid4().hex} if reply["hand"] else {}
        reply = browser.insist(path, form or {"action": "take"}).json()
        acknowledged.extend([form["token"]] if form else [])


def test_nothing_acknowledged_is_lost_whatever_is_killed(machine, client_for, tmp_path):
    chance = random.Random(8)
    annotators = [make_person("annotator") for _ in range(3)]
    song = make_song("给标注员的歌")
    sentences = [make_sentence(song, line) for line in CHATTER[: 40 * KILLS]]
    campaign = create_campaign("Under fire", annotators, None, sentences=sentences)
    for number in range(5):
        taught = make_song(f"已标注{number}")
        lessons = [(line, line in tiny_models.VIVID) for line in tiny_models.VIVID + tiny_models.DULL]
        import_verdicts([Label(make_sentence(taught, line), is_tip, 0, "") for line, is_tip in lessons], None)
    acknowledged, stop, interrupted = [], threading.Event(), Counter()

    with (
        killable_broker(tmp_path / "data") as (broker_url, kill_broker),
        machine("data", BROKER_URL=broker_url).serving() as server,
    ):
        curator = Browser(server.url, client_for("curator"))
        labellers = [
            threading.Thread(
                target=keep_labelling, args=[Browser(server.url, client_for(person)), campaign, acknowledged, stop]
            )
            for person in annotators
        ]
        for labeller in labellers:
            labeller.start()
        try:
            for turn in range(KILLS):
                kind = ["corpus.import", "ranking.rank", "ranking.retrain"][(turn + turn // 3) % 3]
                started = Job.objects.filter(kind=kind, pk__gt=Job.objects.latest("pk").pk).exclude(state="queued")
                file = reviews_csv([f"第{turn}轮第{number}首" for number in range(4)], 150)
                assert curator.insist("/songs/submit/?many", files={"file": ("reviews.csv", file)}).ok
                if kind == "ranking.retrain":
                    wait_for(lambda kind=kind: not Job.objects.filter(kind=kind, state__in=Job.OPEN).exists())
                    assert curator.insist("/models/retrain/").ok
                wait_for(started.exists, pause=0.005)
                time.sleep(chance.uniform(0, 0.02 if kind == "corpus.import" else 0.5))
                interrupted.update(Job.objects.filter(state="running").values_list("kind", flat=True))
                if turn % 3 == 2:
                    kill_broker()
                for victim in children_of(server, ["--lane", "gunicorn"][turn % 3]) if turn % 3 < 2 else []:
                    with suppress(psutil.NoSuchProcess):
                        victim.kill()
        finally:
            stop.set()
            for labeller in labellers:
                labeller.join()
        wait_for(settled)
        for failed in Job.objects.filter(state="failed"):
            assert "The worker stopped 5 times" in failed.error_message
            assert curator.insist(f"/jobs/{failed.pk}/retry/").ok
        wait_for(settled)
        found = curator.get(
            f"{server.url}/search/results/", params={"q": "夏夜的风", "song": Song.objects.latest("pk").pk}
        )

    print(f"{KILLS} kills, {len(acknowledged)} answers; jobs running at a kill: {dict(interrupted)}")
    assert acknowledged
    assert sorted(Answer.objects.values_list("token", flat=True)) == sorted(acknowledged)
    assert set(Job.objects.values_list("state", flat=True)) == {"done"}
    assert Job.objects.filter(attempt__gt=1).exists()
    imported = Song.objects.filter(title__startswith="第").annotate(stored=Count("reviews"))
    assert list(imported.values_list("review_count", "stored")) == [(150, 150)] * 4 * KILLS
    assert Run.objects.filter(song__in=imported).count() == 4 * KILLS
    assert not Review.objects.filter(sentences=None).exists()
    assert Sentence.objects.values("review", "start").distinct().count() == Sentence.objects.count()
    trained = ModelVersion.objects.filter(kind="style", number__gt=0)
    assert trained.count() == Job.objects.filter(kind="ranking.retrain").count() > 0
    assert all(reader_of(version).styles(LINES, "", "") for version in trained)
    assert LINES[0] in found.text


@pytest.mark.skipif(not os.getenv("BROKER_URL"), reason="several machines need PostgreSQL and Redis")
def test_two_workers_on_two_machines_share_200_songs_with_no_duplicate_and_no_gap(machine):
    with ExitStack() as running:
        for name in ("first", "second"):
            running.enter_context(machine(name).running("worker"))
        wait_for(lambda: Worker.objects.count() == 2)
        submit_reviews(read_reviews(reviews_csv([f"歌{n}" for n in range(200)], 12), "many.csv"), "many.csv", None)
        wait_for(settled)
    ranked = Job.objects.filter(kind="ranking.rank")
    songs = sorted(Song.objects.values_list("pk", flat=True))
    assert len(songs) == 200
    assert sorted(song for job in ranked for song in job.arguments["songs"]) == songs
    assert sorted(Run.objects.values_list("song", flat=True)) == songs
    assert set(ranked.values_list("state", "attempt")) == {("done", 1)}
    assert len({job.worker for job in ranked}) == 2


def test_a_job_without_its_model_fails_with_the_remedy_and_works_when_tried_again(machine, empty_hub):
    SavedSettings.objects.create(values={"floor": 0})  # the tiny model is not sure of these lines
    submit_reviews(read_reviews(reviews_csv(["歌"], 12), "one.csv"), "one.csv", None)
    with machine("offline", TIPSMITH_STYLE="", **empty_hub).running("worker"):
        wait_for(settled)
    failed = Job.objects.get(kind="ranking.rank")
    assert "HF_ENDPOINT" in failed.error_message
    jobs.retry(failed, None)
    with machine("online").running("worker"):
        wait_for(settled)
    assert Run.objects.get().song.tips.exists()


def test_a_hung_job_fails_visibly_and_ends_its_worker(machine):
    hang = """
import threading
from tipsmith.celery import work
from workspace import jobs
jobs.job("hang", "Hanging", "prompt")(lambda attempt: threading.Event().wait())
jobs.enqueue("hang")
work(["prompt"])
"""
    with machine("data", TIPSMITH_JOB_STALL="1").running("shell", "-c", hang) as worker:
        assert worker.wait(60) == 1
    assert Job.objects.get().error_message == "The job made no progress for too long and was stopped."


@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite can be given a size limit")
def test_a_full_disk_says_so_saves_nothing_and_passes(client_for):
    client, song = client_for("curator"), make_song()
    form = {"title": "纸船", "lyrics": "啦" * 20_000, "description": "啊" * 20_000}
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")
        response = client.post(f"/songs/{song.pk}/edit/", form)
        cursor.execute("PRAGMA max_page_count = 1000000000")
    assert (response.status_code, Song.objects.get().lyrics) == (507, "")
    assert "The disk is full" in response.text
    assert client.post(f"/songs/{song.pk}/edit/", form).status_code == 302
