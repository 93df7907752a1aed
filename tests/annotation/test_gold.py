import pytest

from annotation import campaigns, gold, inspection
from annotation.verdicts import Label, import_verdicts
from tests.annotation.teams import label_of, make_team
from tests.factories import make_sentence
from workspace.errors import Refusal

pytestmark = pytest.mark.django_db


def test_gold_items_are_dealt_to_everyone_among_their_songs_items_and_stay_out_of_kappa():
    team = make_team(items=10, songs=2, annotators=3, answers=2)
    known = [make_sentence(team.items[0].song) for _ in range(2)]
    import_verdicts([Label(known[0], True, 1), Label(known[1], False)], None)

    assert gold.mix_in_gold(team.campaign, 5, team.inspector) == 2
    dealt = [team.work(0, "n"), team.work(1, "y"), team.work(2, "n")]

    gold_ids = {sentence.items.get().pk for sentence in known}
    assert gold_ids < set(dealt[0][:12])
    assert gold_ids == set(dealt[2])
    agreement = team.agreement()
    assert (agreement.summary.kappa.items, agreement.summary.answers) == (20, 40)
    assert [habits[1:] for habits in agreement.habits] == [(1, 2)] * 3
    assert campaigns.progress_of([team.campaign])[team.campaign.pk].total == 20


def test_a_gold_item_waits_its_turn_rather_than_coming_first():
    team = make_team(items=6, annotators=2)
    known = make_sentence(team.items[0].song)
    import_verdicts([Label(known, False)], None)
    gold.mix_in_gold(team.campaign, 1, team.inspector)
    known.items.update(position=team.items[3].position)

    assert team.take(0, 8).index(known.items.get().pk) == 4


def test_a_verdict_made_gold_tests_those_who_have_not_answered_it_and_is_offered_to_other_campaigns():
    team, other = make_team(items=1, annotators=3, answers=2), make_team()
    (item,) = team.label("y n")
    inspection.give_verdict(item, item.version, team.inspector, is_tip=False)
    kappa = team.agreement().summary.kappa

    gold.set_gold(item, item.version, team.inspector, True)

    assert [team.work(who) for who in range(3)] == [[], [], [item.pk]]
    assert (team.agreement().summary.kappa, label_of(item)) == (kappa, (False, []))
    assert gold.gold_scores(team.campaign, team.inspector) == {team.people[2].pk: (1, 1)}
    assert [verdict.sentence_id for verdict in gold.gold_on_offer(other.campaign)] == [item.sentence_id]


def test_mixing_in_gold_without_any_says_how_to_get_some():
    team = make_team()

    with pytest.raises(Refusal, match="no verdicts to use"):
        gold.mix_in_gold(team.campaign, 5, team.inspector)
