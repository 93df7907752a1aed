from collections import Counter
from itertools import groupby

import pytest

from annotation import answering, campaigns, queue
from annotation.models import Answer, Item
from tests.annotation.teams import make_team
from tests.factories import make_person, make_sentence, make_song

pytestmark = pytest.mark.django_db


def test_asking_again_gives_the_same_item():
    team = make_team()

    assert team.take(0) == team.take(0) == [team.items[0].pk]


def test_items_are_completed_before_new_ones_are_started():
    team = make_team(items=6, annotators=4, answers=2)

    for who in range(4):
        team.work(who, most=1)

    assert [item.answered for item in team.items] == [2, 2, 0, 0, 0, 0]


def test_an_item_that_is_nearly_complete_goes_first():
    team = make_team(items=3, annotators=3)
    team.label("", "", "n n")

    assert team.take(2) == [team.items[2].pk]


def test_an_annotator_finishes_a_song_before_going_back_for_a_freed_item():
    team = make_team(items=4, songs=3, answers=1)
    (abandoned,) = team.take(1)
    done = team.work(0, most=4)
    team.expire(1)

    done += team.work(0)

    songs = dict(Item.objects.values_list("pk", "song__title"))
    assert [song for song, _ in groupby(map(songs.get, done))] == ["纸船0", "纸船1", "纸船0", "纸船2"]
    assert done[7] == abandoned


def test_a_late_answer_is_surplus_once_someone_else_holds_the_last_place():
    team = make_team(items=1, annotators=4, answers=3)
    (item,) = team.label("y y")
    assert (team.take(2), team.take(3)) == ([item.pk], [])
    team.expire(2)
    assert team.take(3) == [item.pk]

    late, punctual = team.answer(2, item, "n"), team.answer(3, item, "y")

    assert (late.standing, punctual.standing) == ("surplus", "counted")
    assert (Answer.objects.count(), team.items[0].answered, team.states) == (4, 3, ["agreed"])
    assert team.agreement().summary.answers == 3


def test_a_late_answer_counts_if_the_place_is_still_free():
    team = make_team(items=1, answers=1)
    (item,) = team.take(0)
    team.expire(0)

    assert team.answer(0, item, "n").standing == "counted"


def test_a_surplus_answer_fills_the_place_if_its_holder_then_skips():
    team = make_team(items=1, answers=1)
    (item,) = team.take(0)
    team.expire(0)
    team.take(1)
    team.answer(0, item, "y")

    team.act(1, answering.skip, item)

    assert (team.states, Answer.objects.get().standing) == (["agreed"], "counted")


def test_items_taken_by_someone_who_left_come_back_and_the_fast_annotator_is_told_so():
    team = make_team(items=40, annotators=3, answers=2)
    abandoned = team.take(0, queue.FULL_HAND)
    team.work(1, size=queue.FULL_HAND)
    assert len(team.work(2, size=queue.FULL_HAND)) == 40 - len(abandoned)
    assert team.act(2, queue.work_returns_at) is not None

    team.expire(0)

    assert team.work(2, size=queue.FULL_HAND) == abandoned
    assert team.states == ["agreed"] * 40
    assert team.act(2, queue.work_returns_at) is None


def test_nobody_holds_items_ahead_while_others_would_get_none():
    team = make_team(items=5, annotators=5, answers=1)

    hands = [team.take(who, queue.FULL_HAND) for who in range(5)]

    assert Counter(map(len, hands)) == {1: 5}


def test_sentences_sent_later_reach_someone_who_had_finished():
    team = make_team(items=2)
    team.work(0)
    sentence = make_sentence(make_song())

    assert [campaigns.send_sentences(team.campaign, [sentence, sentence]) for _ in range(2)] == [1, 0]
    assert team.take(0) == [sentence.items.get().pk]


def test_a_paused_campaign_deals_nothing_until_it_is_resumed():
    team = make_team()
    team.take(0)

    campaigns.set_state(team.campaign, "paused", team.inspector)
    assert team.take(0) == []
    campaigns.set_state(team.campaign, "running", team.inspector)
    assert team.take(0) == [team.items[0].pk]


def test_a_held_item_that_someone_flags_is_not_shown():
    team = make_team()
    (held,) = team.take(0)
    team.act(1, answering.flag, held)

    assert team.act(0, queue.next_item) == team.items[1]


def test_only_the_campaigns_annotators_get_a_seat():
    team = make_team()

    with pytest.raises(queue.NotSeated), queue.seated(team.campaign.pk, make_person("annotator")):
        pass


def test_items_left_is_the_persons_share():
    team = make_team(items=10, annotators=4, answers=2)
    team.work(0, most=2)

    assert team.act(0, queue.items_left) == 4
