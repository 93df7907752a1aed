import pytest

from annotation import campaigns, guidelines, inspection
from annotation.models import Answer, Campaign
from annotation.recording import Record, record_answers
from tests.annotation.teams import label_of, make_team
from tests.factories import make_person, make_sentence, make_song
from workspace import people
from workspace.errors import Conflict, Refusal

pytestmark = pytest.mark.django_db


def update(team, annotators, answers=4):
    campaigns.update_campaign(
        team.campaign, team.inspector, name="第一轮", annotators=annotators, answers=answers, both_aspects=False
    )


@pytest.mark.parametrize(("annotators", "wanted"), [(1, 1), (3, 3), (6, 4)])
def test_four_answers_are_wanted_or_all_annotators_if_fewer(annotators, wanted):
    assert make_team(items=1, annotators=annotators).items[0].wanted == wanted


@pytest.mark.parametrize(
    "remove",
    [
        lambda team: update(team, team.people[:1]),
        lambda team: people.deactivate(team.people[1], make_person("admin")),
        lambda team: people.set_roles(team.people[1], ["curator"], make_person("admin")),
    ],
)
def test_removing_a_person_keeps_their_answers_and_kappa_and_hands_over_what_cannot_complete(remove):
    team = make_team(items=5)
    team.label("y y", "n n", "y n", "y -")
    answers, figures = list(Answer.objects.values()), team.agreement().as_json()

    remove(team)

    assert (list(Answer.objects.values()), team.agreement().as_json()) == (answers, figures)
    assert team.states == ["agreed", "agreed", "split", "stuck", "open"]


def test_a_new_annotator_gets_the_items_that_were_stuck():
    team = make_team(items=2)
    team.label("y s", "n n")
    team.people[1] = make_person("annotator")

    update(team, team.people)

    assert team.work(1, "y") == [team.items[0].pk]
    assert team.states == ["agreed", "agreed"]


def test_wanting_fewer_answers_completes_the_items_that_have_them():
    team = make_team(annotators=4)
    team.label("y y y", "y n", "y")

    update(team, team.people, answers=2)

    assert team.states == ["agreed", "split", "open"]


def test_closing_hands_unfinished_items_to_the_inspector_and_resuming_takes_them_back():
    team = make_team()
    team.label("y y", "y -")

    campaigns.set_state(team.campaign, "closed", team.inspector)
    assert team.states == ["agreed", "stuck", "stuck"]
    campaigns.set_state(team.campaign, "running", team.inspector)
    assert team.states == ["agreed", "open", "open"]


def test_only_a_campaign_without_work_or_a_sample_can_be_deleted():
    empty, sample, used = make_team(), make_team(is_sample=True), make_team()
    sample.label("y y")
    used.label("y")

    campaigns.delete_campaign(empty.campaign, None)
    campaigns.delete_campaign(sample.campaign, None)
    with pytest.raises(Refusal, match="Close it instead"):
        campaigns.delete_campaign(used.campaign, None)

    assert list(Campaign.objects.all()) == [used.campaign]


def test_a_campaign_in_which_a_sentence_was_excluded_is_kept_so_that_it_can_come_back():
    team = make_team(items=1)
    (item,) = team.items
    inspection.exclude(item, item.version, team.inspector)

    with pytest.raises(Refusal, match="Close it instead"):
        campaigns.delete_campaign(team.campaign, None)


def test_two_editors_of_the_guidelines_cannot_overwrite_each_other_unknowingly():
    team = make_team()
    guidelines.edit_guidelines(team.campaign, team.inspector, text="甲", examples={"1": ["例句", " "]}, edition=0)

    with pytest.raises(Conflict):
        guidelines.edit_guidelines(team.campaign, team.inspector, text="乙", examples={}, edition=0)

    edition = guidelines.guidelines_of(team.campaign)
    assert (edition.text, edition.examples["1"]) == ("甲", ["例句"])


def test_answers_from_elsewhere_settle_like_any_others_and_are_stored_once():
    campaign = campaigns.create_campaign("旧标注", [], None, kind="imported")
    song, first, second = make_song(), make_person(), make_person()
    agreed, split = make_sentence(song), make_sentence(song)
    one_file = [Record(agreed, first, True), Record(split, first, True, 0b10)]
    another = [Record(agreed, second, True), Record(split, second, False, 0b10)]

    assert [record_answers(campaign, records) for records in (one_file, another, one_file)] == [2, 2, 0]

    items = campaign.items.order_by("pk")
    assert [(item.state, item.answered, label_of(item)) for item in items] == [
        ("agreed", 2, (True, [])),
        ("split", 2, None),
    ]
    assert record_answers(campaign, [Record(split, first, False)]) == 1
    assert label_of(split.items.get()) == (False, [])
