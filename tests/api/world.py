"""An API client, and a small workspace with one of everything."""

import json
from contextlib import contextmanager
from io import BytesIO
from types import SimpleNamespace
from zipfile import ZipFile

import numpy as np
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client

from annotation import answering, inspection
from annotation.campaigns import create_campaign
from corpus.files.reviews import read_reviews
from corpus.importing.submitting import submit_reviews
from corpus.models import Song
from ranking import desk
from ranking.audits import start_audit
from retrieval.engine.method import unit
from retrieval.impressions import save_impression
from retrieval.query import Query
from tests.annotation.teams import fresh, make_team
from tests.factories import make_person, make_sentence
from tests.ranking.fakes import LINES
from workspace import jobs
from workspace.people import issue_token


class Api:
    """Calls as `who` (a person, role names, or None for a stranger), with paths under /api/v1/."""

    def __init__(self, *who, read_only=False):
        self.person = make_person(*who) if not who or isinstance(who[0], str) else who[0]
        self.secret = self.person and issue_token(self.person, "test", read_only, None)
        self.client = Client(
            enforce_csrf_checks=True, headers=self.person and {"Authorization": f"Bearer {self.secret}"}
        )

    def send(self, method, path, body=None, **headers):
        """A body with a `file` of (name, bytes) goes as multipart, bytes go as they are, and all else as JSON."""
        url = path if "/api/v1/" in path else f"/api/v1/{path}"
        if isinstance(body, dict) and "file" in body:
            return self.client.post(url, body | {"file": SimpleUploadedFile(*body["file"])}, headers=headers)
        data = body if isinstance(body, bytes) else "" if body is None else json.dumps(body)
        return self.client.generic(method, url, data, "application/json", headers=headers)

    def __call__(self, method, path, body=None):
        """The JSON of a call that must succeed."""
        response = self.send(method, path, body)
        assert response.status_code < 300, response.text
        return response.json() if response.content else None

    def rows(self, path):
        """Every page of a list."""
        page = self("GET", path)
        return page["results"] + (self.rows(page["next"]) if page["next"] else [])


class LetterCounts:
    """A search model to which sentences are near if they share characters."""

    dimensions, floor = 64, 0.2

    def sentences(self, texts):
        return unit(np.array([np.bincount([ord(c) % 64 for c in text], minlength=64) for text in texts], np.float32))

    queries = sentences


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def text_of(response):
    if response.get("Content-Type") == "application/zip":
        with ZipFile(BytesIO(response.getvalue())) as archive:
            return "".join(archive.read(name).decode() for name in archive.namelist() if name.endswith(".jsonl"))
    return response.getvalue().decode()


def plant(run_jobs):
    """`people` has one person for each role, and `ids` a row of each kind by the name that paths give it."""
    team = make_team(items=6, annotators=3, answers=2)
    annotator, curator = team.people[0], make_person("curator")
    submit_reviews(read_reviews("\n".join(LINES).encode(), "晚风.txt"), "晚风.txt", curator)
    spare = submit_reviews(read_reviews("没有人动过这一句".encode(), "备用.txt"), "备用.txt", curator)
    run_jobs("corpus.import", "ranking.rank", "corpus.cut", "retrieval.index")
    song = Song.objects.get(title="晚风")
    approved, proposed, *_ = song.tips.order_by("position")
    desk.decide(approved, "approved", curator)

    split, agreed, flagged, decided, open_, _ = team.label("y2 n", "y5 y5", "-", "y n")
    team.act(1, answering.flag, flagged.pk)
    inspection.give_verdict(decided, fresh(decided).version, team.inspector, is_tip=False)
    empty = create_campaign("第二轮", team.people, team.inspector, sentences=[make_sentence(song)])
    failed = {
        role: jobs.enqueue(kind, key="stopped")
        for role, kind in [("curator", "ranking.score"), ("inspector", "annotation.fill")]
    }
    waiting = {role: jobs.enqueue(job.kind, key="waiting") for role, job in failed.items()}
    for job in failed.values():
        jobs.cancel(job, None)
    items = {"split": split, "agreed": agreed, "flagged": flagged, "decided": decided, "open": open_}
    return SimpleNamespace(
        team=team,
        people={"annotator": annotator, "inspector": team.inspector, "curator": curator, "admin": make_person("admin")},
        items={state: fresh(item) for state, item in items.items()},
        stopped_jobs=failed | {"admin": failed["curator"]},
        waiting_jobs=waiting | {"admin": waiting["curator"]},
        empty_campaign=empty,
        sentence=song.sentences.get(text=LINES[-1]),
        ids={
            "song": song.pk,
            "tip": proposed.pk,
            "id": spare.pk,
            "campaign": team.campaign.pk,
            "item": split.pk,
            "job": waiting["curator"].pk,
            "audit": start_audit("抽查", team.people[1:], 1, curator).pk,
            "impression": save_impression("夏夜", Query("晚风", marks={approved.sentence_id: True}), curator).pk,
            "number": 0,
            "kind": "csv",
        },
    )
