import pytest

from annotation import answering, campaigns, inspection
from annotation.models import Answer, EarlierAnswer, Seat, Verdict
from tests.annotation.teams import fresh, label_of, make_team
from workspace.errors import Conflict, Refusal

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("answers", "state", "label"),
    [
        ("n n n n", "agreed", (False, [])),
        ("y12 y1 y23 y14", "agreed", (True, [1, 2])),
        ("y1 y2 y3 y4", "criteria", (True, [])),
        ("y y y n", "split", None),
        ("y y y -", "open", None),
        ("y y y s", "stuck", None),
        ("s s s s", "stuck", None),
        ("s y - -", "open", None),
    ],
)
def test_an_item_settles_by_its_answers(answers, state, label):
    team = make_team(items=1, annotators=4)

    (item,) = team.label(answers)

    assert (item.state, label_of(item)) == (state, label)


def test_a_second_answer_changes_nothing():
    team = make_team()
    item = team.items[0]

    first, second = team.answer(0, item, "y", seconds=3), team.answer(0, item, "n", seconds=3)

    assert (second.pk, second.is_tip, Answer.objects.count()) == (first.pk, True, 1)
    assert Seat.objects.values_list("answered", "timed_seconds").get(person=team.people[0]) == (1, 3)


def test_a_replay_does_not_bring_back_what_was_undone_or_revised():
    team = make_team()
    undone, revised, _ = team.items
    team.answer(0, undone, "y", token="a")
    team.act(0, answering.undo, undone.pk)
    team.answer(0, revised, "y", token="b")
    team.revise(0, revised, "y2", token="c")
    team.revise(0, revised, "n", token="d")

    team.answer(0, undone, "y", token="a")
    team.revise(0, revised, "y2", token="c")

    assert list(Answer.objects.values_list("item", "is_tip")) == [(revised.pk, False)]


def test_a_no_stores_no_criteria_whatever_was_ticked():
    team = make_team()

    assert team.answer(0, team.items[0], "n25").criteria == 0


def test_a_campaign_can_ask_for_a_criterion_from_each_aspect():
    team = make_team(both_aspects=True)

    with pytest.raises(Refusal, match="style criterion"):
        team.answer(0, team.items[0], "y12")
    assert team.answer(0, team.items[0], "y15").criteria == 0b10001


def test_a_pilot_asks_for_a_reason():
    team = make_team(kind="pilot")

    with pytest.raises(Refusal, match="reason"):
        team.answer(0, team.items[0], "n", reason=" ")
    assert team.answer(0, team.items[0], "n", reason="太空泛").reason == "太空泛"


def test_revising_reopens_a_unanimous_item_and_keeps_the_earlier_answer():
    team = make_team(items=1)
    (item,) = team.label("y y")

    team.revise(0, item, "n")
    assert (team.states, label_of(item)) == (["split"], None)
    team.revise(1, item, "n")

    assert (team.states, label_of(item)) == (["agreed"], (False, []))
    assert list(EarlierAnswer.objects.values_list("is_tip", flat=True)) == [True, True]
    assert Verdict.objects.exclude(withdrawn_at=None).get().is_tip


def test_revising_leaves_an_inspectors_verdict_standing():
    team = make_team(items=1)
    (item,) = team.label("y n")
    inspection.give_verdict(item, item.version, team.inspector, is_tip=False)

    team.revise(1, item, "y")

    assert (team.states, label_of(item)) == (["decided"], (False, []))
    with pytest.raises(Conflict, match="no longer be undone"):
        team.act(1, answering.undo, item.pk)


def test_a_reopened_item_waits_for_the_inspector_whatever_annotators_do():
    team = make_team(items=1, annotators=3, answers=2)
    (item,) = team.label("y y")
    inspection.reopen(item, item.version, team.inspector)

    team.label("- - s")
    team.revise(0, item, "y12")

    assert (team.states, label_of(item)) == (["reopened"], None)


def test_undo_takes_the_answer_and_its_verdict_back_and_deals_the_item_again():
    team = make_team(annotators=1)
    first, second = team.work(0, most=2)

    team.act(0, answering.undo, first)
    team.act(0, answering.undo, first)

    assert (team.states, team.take(0)) == (["open", "agreed", "open"], [first])
    assert label_of(team.items[0]) is None
    assert list(Answer.objects.values_list("item", flat=True)) == [second]


@pytest.mark.parametrize(("action", "state"), [(answering.skip, "stuck"), (answering.flag, "flagged")])
def test_a_skip_or_flag_is_no_answer_and_can_be_undone(action, state):
    team = make_team(items=1, annotators=1)
    (item,) = team.take(0)

    team.act(0, action, item)
    assert (team.states, team.take(0), Answer.objects.count()) == ([state], [], 0)
    team.act(0, answering.undo, item)

    assert (team.states, team.take(0)) == (["open"], [item])


def test_a_skipped_item_can_be_answered_later():
    team = make_team(items=1)
    (item,) = team.label("s n")

    team.answer(0, item, "n")

    assert (fresh(item).state, item.passes.count()) == ("agreed", 0)


@pytest.mark.parametrize("state", ["paused", "closed"])
def test_a_campaign_that_is_not_running_takes_no_answer(state):
    team = make_team()
    campaigns.set_state(team.campaign, state, team.inspector)

    with pytest.raises(Conflict, match=state):
        team.answer(0, team.items[0], "n")


def test_another_campaigns_item_is_refused():
    team, other = make_team(), make_team()

    with pytest.raises(answering.NoSuchItem):
        team.answer(0, other.items[0], "n")


def test_a_break_does_not_count_towards_pace():
    team = make_team()
    team.answer(0, team.items[0], "n", seconds=2)
    team.answer(0, team.items[1], "n", seconds=3600)

    assert Seat.objects.get(person=team.people[0]).pace == 31
