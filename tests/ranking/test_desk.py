import pytest
from django.db.models import ProtectedError

from corpus.models import Song
from corpus.signals import songs_changed
from ranking import desk
from ranking.feed import approved_tips, changes_since
from ranking.models import Tip
from tests.factories import make_person, make_sentence, make_song
from tests.ranking.fakes import LINES
from tests.ranking.looking import listed, tip_of
from workspace.errors import Conflict, Refusal
from workspace.models import AuditEntry


def test_approving_records_who_and_leaves_the_list_alone(song, curator):
    tip = desk.decide(tip_of(LINES[2]), "approved", curator)

    assert (tip.decided_by, tip.version.number) == (curator, 0)
    assert list(approved_tips()) == [tip]
    assert listed(song) == LINES[:10]
    assert AuditEntry.objects.get().message == f"Approved “{LINES[2]}” for “纸船”."


def test_a_rejected_tip_is_replaced_in_its_place_without_asking_a_model(song, curator, reader):
    reader.model.read.clear()

    desk.decide(tip_of(LINES[2]), "rejected", curator, "not_a_tip")

    assert listed(song) == [*LINES[:2], LINES[10], *LINES[3:10]]
    assert reader.model.read == []


def test_the_replacement_copies_neither_an_approved_tip_nor_the_rejected_one(add_reviews, curator):
    song = add_reviews(make_song(), [*LINES[:11], f"{LINES[0]}给你", f"{LINES[1]}上面"])
    first, second = song.tips.order_by("position")[:2]
    desk.decide(first, "approved", curator)

    desk.decide(second, "rejected", curator, "too_similar")

    assert listed(song) == [first.text, LINES[10], *LINES[2:10]]


def test_when_only_filler_is_left_a_rejected_tip_is_not_replaced(add_reviews, curator):
    song = add_reviews(make_song(), [*LINES[:2], "今天中午吃了面条"])

    desk.decide(tip_of(LINES[0]), "rejected", curator, "other")

    assert listed(song) == [LINES[1]]
    with pytest.raises(Refusal, match="No other sentence"):
        desk.propose_next(song)


@pytest.mark.parametrize(("state", "reason"), [("rejected", ""), ("rejected", "boring"), ("published", "")])
def test_a_decision_needs_a_known_state_and_a_rejection_a_known_reason(song, curator, state, reason):
    with pytest.raises(Refusal):
        desk.decide(tip_of(LINES[0]), state, curator, reason)


def test_a_stale_or_repeated_request_changes_nothing(song, curator):
    tip = tip_of(LINES[0])
    desk.decide(tip, "approved", curator, revision=0)

    with pytest.raises(Conflict):
        desk.decide(tip, "rejected", make_person("curator"), "other", revision=0)
    assert tip_of(LINES[0]).state == "approved"


def test_an_edit_keeps_the_original(song, curator):
    tip = desk.edit(tip_of(LINES[0]), " 夏天吹成了\n长信 ", curator)

    assert (tip.text, tip.sentence.text) == ("夏天吹成了 长信", LINES[0])


@pytest.mark.parametrize("text", [" ", "长" * 21, "半个\ud83d", "空\0字"])
def test_an_edit_must_leave_a_short_plain_text(song, curator, text):
    with pytest.raises(Refusal, match="1 to 20"):
        desk.edit(tip_of(LINES[0]), text, curator)


def test_undo_takes_back_each_action_in_turn(song, curator):
    def desk_now():
        return list(song.tips.order_by("position", "pk").values_list("text", "state", "reason", "decided_by"))

    picked = make_sentence(song, "一只纸船漂过了整条银河")
    actions = [
        lambda: desk.decide(tip_of(LINES[0]), "approved", curator),
        lambda: desk.edit(tip_of(LINES[0]), "夏天吹成了长信", curator),
        lambda: desk.move(tip_of(LINES[5]), 1, curator),
        lambda: desk.decide(tip_of(LINES[0]), "rejected", curator, "badly_cut"),
        lambda: desk.propose(picked, curator),
    ]
    history = []
    for action in actions:
        history.append(desk_now())
        action()
        assert desk_now() != history[-1]

    for before in reversed(history):
        desk.undo(song, curator)
        assert desk_now() == before
    with pytest.raises(Refusal, match="nothing of yours"):
        desk.undo(song, curator)


def test_undo_never_overwrites_a_colleagues_later_work(song, curator):
    colleague = make_person("curator")
    desk.decide(tip_of(LINES[0]), "rejected", curator, "other")
    desk.decide(tip_of(LINES[10]), "approved", colleague)
    desk.undo(song, curator)
    desk.edit(tip_of(LINES[1]), "雨落在铁皮屋顶", curator)
    desk.decide(tip_of(LINES[1]), "approved", colleague)

    with pytest.raises(Conflict):
        desk.undo(song, curator)
    assert {tip.text for tip in approved_tips()} == {LINES[10], "雨落在铁皮屋顶"}


def test_a_picked_sentence_joins_the_list_once_unless_it_was_rejected(song, curator):
    sentence = make_sentence(song, "一只纸船漂过了整条银河")
    tip = desk.propose(sentence, curator)

    assert desk.propose(make_sentence(song, "一隻紙船，漂過了整條銀河"), curator) == tip
    assert listed(song)[10:] == [sentence.text]
    desk.decide(tip, "rejected", curator, "other")
    with pytest.raises(Refusal, match="was rejected"):
        desk.propose(sentence, curator)


def test_a_player_that_follows_the_feed_always_holds_the_approved_tips(song, curator):
    player, cursor = {}, 0
    for action in [
        lambda: desk.decide(tip_of(LINES[0]), "approved", curator),
        lambda: desk.decide(tip_of(LINES[3]), "approved", curator),
        lambda: desk.edit(tip_of(LINES[3]), "海浪慢慢睡去", curator),
        lambda: desk.move(tip_of(LINES[7]), 1, curator),
        lambda: desk.decide(tip_of(LINES[0]), "rejected", curator, "other"),
        lambda: desk.undo(song, curator),
        lambda: desk.decide(tip_of(LINES[3]), "proposed", curator),
        lambda: desk.withdraw_all(Song.objects.all()),
    ]:
        action()
        for change in changes_since(cursor):
            cursor = change.pk
            if change.withdrawn:
                del player[change.tip_id]
            else:
                player[change.tip_id] = (change.text, change.position)
        assert player == {tip.pk: (tip.text, tip.position) for tip in approved_tips()}
    assert changes_since(0).count() == 2


def test_the_feed_tells_of_a_songs_new_id(song, curator):
    desk.decide(tip_of(LINES[0]), "approved", curator)
    cursor = changes_since(0).get().pk
    Song.objects.update(external_id="s2")

    songs_changed.send(Song, song_ids=[song.pk], by=None)

    assert changes_since(cursor).get().song_external_id == "s2"


def test_only_a_curators_work_keeps_a_song_from_being_deleted(song, curator):
    desk.decide(tip_of(LINES[0]), "approved", curator)
    with pytest.raises(ProtectedError):
        song.delete()

    desk.undo(song, curator)
    song.delete()

    assert not Tip.objects.exists()
