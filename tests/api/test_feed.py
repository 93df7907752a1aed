"""A player that follows the feed always holds the approved tips."""

import random
import threading

import pytest
from django.db import connection, transaction

from corpus.models import Song
from ranking import desk
from tests.api.world import Api, text_of
from tests.factories import make_person, make_sentence, make_song


class Player:
    def __init__(self):
        self.api, self.cursor, self.tips = Api("curator", read_only=True), 0, {}

    def catch_up(self, limit=2):
        feed = self.api("GET", f"feed/?cursor={self.cursor}&limit={limit}")
        for change in feed["changes"]:
            self.tips.pop(change["tip"], None)
            if not change["withdrawn"]:
                self.tips[change["tip"]] = (change["song_external_id"], change["text"], change["position"])
        self.cursor = feed["cursor"]
        return self.catch_up(limit) if feed["more"] else self.tips

    def should_hold(self):
        listed = self.api.rows("approved-tips/?limit=3")
        return {tip["id"]: (tip["song"]["external_id"], tip["text"], tip["position"]) for tip in listed}


def proposals(song, count):
    by = make_person("curator")
    return [desk.propose(make_sentence(song), by) for _ in range(count)]


def test_a_player_stays_in_step_through_any_run_of_decisions(db):
    song, curator, player, chance = make_song(external_id="s0"), Api("curator"), Player(), random.Random(1)
    tips = proposals(song, 6)
    for step in range(80):
        tip = f"tips/{chance.choice(tips).pk}"
        curator.send(
            *chance.choice(
                [
                    *[("POST", f"{tip}/decision/", {"state": "approved"})] * 3,
                    ("POST", f"{tip}/decision/", {"state": "proposed"}),
                    ("POST", f"{tip}/decision/", {"state": "rejected", "reason": "other"}),
                    ("POST", f"{tip}/edit/", {"text": f"改了{step}次"}),
                    ("POST", f"{tip}/move/", {"place": chance.randint(1, 6)}),
                    ("POST", f"songs/{song.pk}/tips/undo/"),
                    ("PATCH", f"songs/{song.pk}/", {"external_id": f"s{step}"}),
                ]
            )
        )
        if chance.random() < 0.5:
            assert player.catch_up() == player.should_hold()
    assert player.catch_up() == Player().catch_up() != {}
    desk.withdraw_all(Song.objects.all())
    assert player.catch_up() == {}


def test_a_player_learns_nothing_of_tips_that_are_not_approved_now(db):
    curator, player = make_person("curator"), Api("curator", read_only=True)
    shown, withdrawn, rejected, proposed = proposals(make_song(), 4)
    for tip in (shown, withdrawn):
        desk.decide(tip, "approved", curator)
    for tip in (withdrawn, rejected):
        desk.decide(tip, "rejected", curator, "unsuitable")

    changes = player("GET", "feed/")["changes"]
    assert [(change["tip"], change["withdrawn"]) for change in changes] == [(shown.pk, False), (withdrawn.pk, True)]
    seen = text_of(player.send("GET", "feed/")) + text_of(player.send("GET", "approved-tips/"))
    assert [tip.text in seen for tip in (shown, withdrawn, rejected, proposed)] == [True, False, False, False]
    assert curator.username not in seen


@pytest.mark.parametrize("path", ["feed/", "approved-tips/"])
def test_an_etag_holds_until_a_tip_changes(db, path):
    curator, player = make_person("curator"), Api("curator", read_only=True)
    [tip] = proposals(make_song(), 1)
    desk.decide(tip, "approved", curator)
    first = player.send("GET", path)
    assert "private" in first["Cache-Control"]

    again = player.send("GET", path, if_none_match=first["ETag"])
    assert (again.status_code, again.content, again["ETag"]) == (304, b"", first["ETag"])
    assert Api(None).send("GET", path, if_none_match=first["ETag"]).status_code == 401
    desk.decide(tip, "proposed", curator)
    assert player.send("GET", path, if_none_match=first["ETag"]).status_code == 200


def test_a_change_that_commits_late_is_not_skipped(transactional_db):
    curator, player = make_person("curator"), Player()
    [slow], [quick] = proposals(make_song("甲"), 1), proposals(make_song("乙"), 1)
    written, may_commit = threading.Event(), threading.Event()

    def approve(tip):
        with transaction.atomic():
            desk.decide(tip, "approved", curator)
            if tip is slow:
                written.set()
                may_commit.wait(30)
        connection.close()

    first, second = (threading.Thread(target=approve, args=[tip]) for tip in (slow, quick))
    first.start()
    assert written.wait(30)
    second.start()
    second.join(0.5)  # long enough to overtake the first, if nothing held it back
    player.catch_up()
    may_commit.set()
    first.join()
    second.join()
    assert set(player.catch_up()) == {slow.pk, quick.pk}
