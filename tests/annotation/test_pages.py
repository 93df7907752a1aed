import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation import answering, guidelines, inspection, queue
from annotation.campaigns import Pick, add_items
from annotation.models import Answer, Campaign, Item
from annotation.recording import Record, record_answers
from corpus.models import Sentence
from tests.annotation.teams import label_of, make_team
from tests.factories import make_person, make_sentence, make_song

pytestmark = pytest.mark.django_db


def url(name, *arguments):
    return reverse(f"annotation:{name}", args=[getattr(argument, "pk", argument) for argument in arguments])


def test_an_inspector_makes_a_pilot_from_chosen_songs(client_for):
    client, annotator = client_for("inspector"), make_person("annotator")
    chosen = make_sentence(make_song())
    make_sentence(make_song())
    form = {"name": "试标", "annotators": annotator.pk, "answers": 4, "pilot": "on", "method": "all"}

    response = client.post(url("new_campaign"), form | {"songs": chosen.song_id})

    campaign = Campaign.objects.get()
    assert response.url == url("campaign", campaign)
    assert (campaign.kind, [item.sentence for item in campaign.items.all()]) == ("pilot", [chosen])
    assert client_for(annotator).get(url("work")).url == url("label", campaign)


def test_a_campaign_that_would_be_empty_is_not_made(client_for):
    form = {"name": "空", "annotators": make_person("annotator").pk, "answers": 4, "method": "random"}

    response = client_for("inspector").post(url("new_campaign"), form)

    assert "No new sentence matches" in response.text
    assert not Campaign.objects.exists()


def test_the_form_stores_no_criteria_with_a_no(client_for):
    team = make_team()

    client_for(team.people[0]).post(
        url("send", team.campaign), {"action": "no", "item": team.items[0].pk, "criteria": [1, 5]}
    )

    assert Answer.objects.values_list("is_tip", "criteria").get() == (False, 0)


def test_a_new_sign_in_goes_on_where_the_last_stopped(client_for):
    """The queue keeps nothing in memory or in the session, so this is also what a restart looks like."""
    team, dealt = make_team(items=12, annotators=1), []

    for _ in team.items:
        client = client_for(team.people[0])
        dealt.append(client.get(url("label", team.campaign)).context["start"]["hand"][0])
        client.post(url("send", team.campaign), {"action": "no", "item": dealt[-1]})

    assert dealt == [item.pk for item in team.items]


def test_an_answer_is_not_credited_to_whoever_signed_in_since(client_for):
    team = make_team()
    answer = {"action": "no", "item": team.items[0].pk, "person": team.people[0].pk}

    assert client_for(team.people[1]).post(url("send", team.campaign), answer).status_code == 409
    assert not Answer.objects.exists()


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"action": "maybe"},
        {"item": "9" * 30},
        {"item": "²"},
        {"criteria": "9"},
        {"criteria": "x"},
        {"milliseconds": "nan"},
        {"reason": "长" * 2001},
    ],
)
def test_a_garbled_answer_is_refused_and_stores_nothing(client_for, fields):
    team = make_team()
    answer = {"action": "yes", "item": team.items[0].pk, "criteria": 1} | fields if fields else {}

    assert client_for(team.people[0]).post(url("send", team.campaign), answer).status_code == 422
    assert not Answer.objects.exists()


def test_garbage_in_an_address_breaks_no_page(client_for):
    team = make_team(roles=["inspector"])
    (item, *_), client = team.label("y n"), client_for(team.people[0])
    names = ["state", "campaign", "annotator", "criterion", "q", "last", "page", "show", "songs", "items", "source"]
    paths = [url(name, team.campaign) for name in ["campaign", "my_answers", "agreement", "add_sentences"]]
    paths += [url("item", item), *map(url, ["inspection", "song_choices", "dataset", "campaigns"])]

    statuses = {
        client.get(path, dict.fromkeys(names, junk)).status_code for path in paths for junk in ["²", "9" * 30, "-1"]
    }

    assert statuses == {200}


def test_users_text_stays_text_on_every_page(client_for):
    markup = "</template><img src=x>"
    team = make_team(items=0, roles=["inspector"])
    Campaign.objects.update(name=markup)
    team.people[1].username = markup
    team.people[1].save()
    song = make_song(markup, markup, genre=markup, lyrics=markup)
    add_items(team.campaign, [Pick(make_sentence(song, markup + str(n), before=markup).pk, song.pk) for n in range(3)])
    guidelines.edit_guidelines(team.campaign, team.inspector, text=markup, examples={"1": [markup]}, change=markup)
    team.answer(0, team.items[0], "y", reason=markup)
    item, *_ = team.label("- n", "y y")
    inspection.comment(item, team.inspector, markup)
    paths = [
        url(name, team.campaign) for name in ["label", "my_answers", "campaign", "agreement", "guidelines", "settings"]
    ]
    paths += [url("item", item), url("discussion", item), *map(url, ["campaigns", "dataset", "new_campaign"])]

    pages = [client_for(team.people[0]).get(path).text for path in paths]

    assert [("&lt;img" in page, "<img src=x" in page) for page in pages] == [(True, False)] * len(paths)


def test_the_queue_is_filtered_by_state_annotator_criterion_and_words(client_for):
    team, other = make_team(items=4, annotators=3, answers=2), make_team(items=1)
    first, second, _, flagged = team.label("y1 n", "- y7 n", "n n")
    team.act(0, answering.flag, flagged.pk)
    other.label("y n")

    def listed(**query):
        context = client_for(team.inspector).get(url("inspection"), {"campaign": team.campaign.pk} | query).context
        return [context["item"], *context["ahead"]]

    assert listed() == [first, second, flagged]
    assert listed(state="flagged") == [flagged]
    assert listed(annotator=team.people[0].pk) == [first]
    assert listed(criterion=7) == listed(q=second.sentence.text) == [second]


def test_a_verdict_leads_to_the_next_item_and_a_stale_one_shows_the_first_and_keeps_the_draft(client_for):
    team = make_team()
    item, following, _ = team.label("y n", "n y")
    verdict = {"action": "yes", "criteria": 3, "reason": "先到的备注", "version": item.version}

    first = client_for(team.inspector).post(url("item", item), verdict)
    second = client_for("inspector").post(url("item", item), verdict | {"action": "no", "reason": "后到的草稿"})

    assert first.url == f"{url('item', following)}?last={item.pk}"
    assert (second.status_code, label_of(item)) == (409, (True, [3]))
    assert "先到的备注" in second.text
    assert 'value="后到的草稿"' in second.text


def test_annotators_join_the_discussion_from_their_answers(client_for):
    team = make_team()
    complete, unfinished, _ = team.label("y n", "y -")
    inspection.comment(complete, team.inspector, "为什么是？")
    client = client_for(team.people[0])

    listed = client.get(url("my_answers", team.campaign), {"show": "discussed"}).context["rows"]
    page = client.post(url("discussion", complete), {"text": "有画面感"}, follow=True).text

    assert [(answer.item, comments) for answer, _, comments in listed] == [(complete, 1)]
    assert "为什么是？" in page
    assert "有画面感" in page
    assert client.get(url("discussion", unfinished)).status_code == 404


def test_listing_and_labelling_take_the_same_queries_in_a_campaign_of_any_size(client_for):
    """benchmarks/labelling.py times the same pages at 200,000 items."""

    def queries_at(size):
        team = make_team(items=1)
        sentence = team.items[0].sentence
        more = Sentence.objects.bulk_create(
            Sentence(song=sentence.song, review=sentence.review, start=0, end=4, text="下班路上", fingerprint=0)
            for _ in range(size)
        )
        add_items(team.campaign, [Pick(one.pk, one.song_id) for one in more])
        done = [
            Record(one, person, one.pk % (2 + n) == 0, 1)
            for one in more[: size // 4]
            for n, person in enumerate(team.people)
        ]
        record_answers(team.campaign, done)
        annotator, inspector, counts = client_for(team.people[0]), client_for(team.inspector), {}

        def count(name, request):
            with CaptureQueriesContext(connection) as queries:
                assert request().status_code == 200
            counts[name] = sum(not query["sql"].startswith(("SAVEPOINT", "RELEASE", "SELECT pg_")) for query in queries)

        for name in ["label", "my_answers"]:
            count(name, lambda name=name: annotator.get(url(name, team.campaign)))
        hand = team.take(0)
        for turn in range(queue.FULL_HAND - queue.LOW_HAND):
            answer = {"action": "no", "item": hand[turn], "has": ",".join(map(str, hand))}
            count(f"answer {turn}", lambda answer=answer: annotator.post(url("send", team.campaign), answer))
        for name in ["campaign", "agreement"]:
            count(name, lambda name=name: inspector.get(url(name, team.campaign)))
        count("inspection", lambda: inspector.get(url("inspection"), {"campaign": team.campaign.pk}))
        assert Item.objects.filter(campaign=team.campaign).count() == size + 1
        return counts

    small = queries_at(200)

    assert queries_at(2000) == small
    assert (small["answer 0"], small["answer 5"]) == (8, 11)
