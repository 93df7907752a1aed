"""Secrets are planted on an open item, and every page is searched for them."""

import pytest
from django.urls import reverse

from annotation import answering, blindness, campaigns, gold, urls
from annotation.agreement import agreement_of
from annotation.verdicts import Label, import_verdicts
from corpus.models import Sentence
from tests.annotation.teams import make_team
from tests.factories import make_person, make_sentence
from workspace.errors import Conflict

pytestmark = pytest.mark.django_db

SECRETS = ["同伴的理由", "导入的备注", "7.654"]


def everything_shown_to(client, campaign, item):
    values = {"campaign": campaign.pk, "item": item.pk, "job": 1}
    exports = [{"what": what, "format": "csv"} for what in ["verdicts", "answers", "mtips"]]
    queries = [{}, {"last": item.pk}, {"state": "open", "criterion": 7}, {"show": "discussed"}, *exports]
    shown = []
    for pattern in urls.urlpatterns:
        url = reverse(f"annotation:{pattern.name}", kwargs={name: values[name] for name in pattern.pattern.converters})
        wanted = queries if pattern.name in ("export", "item", "inspection", "my_answers") else [{}]
        shown += [client.get(url, query).getvalue().decode() for query in wanted]
    return "".join(shown)


def with_secrets(**options):
    team = make_team(items=1, annotators=3, **options)
    (item,) = team.items
    for who in (1, 2):
        team.answer(who, item, "y7", reason=SECRETS[0])
    import_verdicts([Label(item.sentence, True, 0b1000000, SECRETS[1])], None)
    Sentence.objects.update(style_score=7.654)
    return team, item


@pytest.mark.parametrize("roles", [[], ["inspector", "curator", "admin"]])
def test_no_page_or_export_shows_anything_about_an_item_that_one_may_still_answer(client_for, roles):
    team, item = with_secrets(roles=roles)

    shown = everything_shown_to(client_for(team.people[0]), team.campaign, item)

    assert item.sentence.text in shown
    assert [secret for secret in SECRETS if secret in shown] == []


def test_an_inspector_sees_it_all_once_they_have_answered(client_for):
    team, item = with_secrets(roles=["inspector"])
    team.answer(0, item, "n")

    shown = everything_shown_to(client_for(team.people[0]), team.campaign, item)

    assert [secret for secret in SECRETS[:2] if secret not in shown] == []


@pytest.mark.parametrize("step", [answering.skip, answering.flag])
def test_skipping_or_flagging_gives_no_sight_of_an_item_that_is_still_open(step):
    team = make_team(items=1, annotators=3, answers=2, roles=["inspector"])
    (item,) = team.label("- y")

    team.act(0, step, item.pk)

    assert not blindness.reveal(team.people[0], item)


def test_aggregates_leave_out_the_items_that_the_viewer_has_yet_to_answer():
    team = make_team(items=3, annotators=3, roles=["inspector"])
    team.label("y y y", "n n n", "- y7 n")

    theirs = agreement_of(team.campaign, team.people[0])

    assert (theirs.hidden, theirs.summary.answers, theirs.summary.kappa.value) == (1, 6, 1)
    assert theirs.summary.criteria[6][1] == 0
    assert team.agreement().summary.answers == 8


def test_a_sentence_that_is_open_in_one_campaign_is_hidden_in_another(client_for):
    earlier = make_team(items=1)
    (item,) = earlier.items
    earlier.answer(0, item, "y", reason=SECRETS[0])
    earlier.answer(1, item, "n")
    both = make_person("annotator", "inspector")
    campaigns.create_campaign("第二轮", [both], None, sentences=[item.sentence])

    shown = everything_shown_to(client_for(both), earlier.campaign, item)

    assert SECRETS[0] not in shown
    assert '<span class="badge warn">Split on tip or not' not in shown


def test_someone_who_has_looked_at_a_stuck_item_is_never_dealt_it():
    team = make_team(items=1, roles=["inspector"])
    (item,) = team.label("s y")

    assert blindness.reveal(team.people[0], item)

    with pytest.raises(Conflict, match="seen other people's answers"):
        team.answer(0, item, "y")


def test_answers_given_after_exporting_the_others_stay_out_of_kappa():
    team = make_team(items=2, annotators=1)
    team.people.append(make_person("annotator", "inspector"))
    campaigns.update_campaign(
        team.campaign,
        team.inspector,
        name="甲",
        annotators=[*team.people[:1], make_person("annotator")],
        answers=2,
        both_aspects=False,
    )
    team.label("y")
    assert blindness.answers_for(team.people[1]).count() == 1
    campaigns.update_campaign(
        team.campaign, team.inspector, name="甲", annotators=team.people, answers=2, both_aspects=False
    )

    team.label("- y", "n n")

    assert team.agreement().summary.kappa.items == 1


def test_one_person_alone_can_label_look_and_still_undo():
    team = make_team(annotators=1, roles=["inspector"])
    item, *_ = team.label("y", "n")

    assert blindness.reveal(team.people[0], item)
    assert blindness.answers_for(team.people[0]).count() == 2
    team.act(0, answering.undo, item.pk)

    assert team.states == ["open", "agreed", "open"]


def test_a_gold_item_is_dealt_and_acknowledged_exactly_like_another(client_for):
    team = make_team(items=1)
    (plain,) = team.items
    known = make_sentence(plain.song, before="下班路上，", after="。真好")
    import_verdicts([Label(known, True, 1)], None)
    gold.mix_in_gold(team.campaign, 1, team.inspector)
    client, url = client_for(team.people[0]), reverse("annotation:send", args=[team.campaign.pk])

    def as_seen(item, other):
        card = client.post(url, {"action": "take", "has": other.pk}).json()["cards"]
        return card.replace(item.sentence.text, "").replace(f'card="{item.pk}"', "")

    assert as_seen(plain, known.items.get()) == as_seen(known.items.get(), plain)
