"""Campaigns, answers and verdicts, and what stays hidden meanwhile."""

import pytest

from annotation.campaigns import create_campaign
from annotation.inspection import give_verdict
from annotation.models import Answer, Item
from corpus.models import Sentence
from ranking import desk
from ranking.models import Tip
from tests.annotation.teams import Team, fresh, label_of, make_team
from tests.api.test_access import operations
from tests.api.world import Api, text_of
from tests.factories import make_person, make_sentence, make_song
from workspace.models import Person

pytestmark = pytest.mark.django_db


def test_a_campaign_runs_from_its_draw_to_a_verdict():
    song, inspector, annotators = make_song(), Api("inspector"), [Api("annotator"), Api("annotator")]
    for text in ("晚风吹过空教室", "鼓点落在屋顶上"):
        make_sentence(song, text, before="今天，")
    ids = [person["id"] for person in inspector.rows("annotators/")]
    campaign = f"campaigns/{inspector('POST', 'campaigns/', {'name': '一', 'annotators': ids})['id']}/"
    assert inspector("POST", f"{campaign}draw/", {"method": "all", "songs": [song.pk]}) == {"job": None}

    for api, liked in zip(annotators, ["晚鼓", "晚"], strict=True):
        turn = api("POST", f"{campaign}next/")
        assert api("POST", f"{campaign}next/") == turn
        while item := turn["item"]:
            sentence = item["sentence"]
            assert sentence["review"][sentence["start"] : sentence["end"]] == sentence["text"]
            reply = {"is_tip": sentence["text"][0] in liked, "criteria": [5, 2]}
            turn = api("POST", f"{campaign}items/{item['id']}/answer/", reply)

    assert inspector("GET", campaign)["progress"] == {"open": 0, "to_inspect": 1, "resolved": 1}
    assert inspector("GET", f"{campaign}agreement/")["kappa"] == pytest.approx(-1 / 3)
    [split] = inspector.rows("items/?waiting=true")
    verdict = {"version": split["version"], "is_tip": False, "note": "太平"}
    assert inspector("POST", f"items/{split['id']}/verdict/", verdict)["state"] == "decided"
    assert inspector.send("POST", f"items/{split['id']}/verdict/", verdict).status_code == 409
    labels = [(row["text"][0], row["is_tip"], row["criteria"], row["origin"]) for row in inspector.rows("verdicts/")]
    assert labels == [("晚", True, [2, 5], "unanimous"), ("鼓", False, [], "inspector")]
    assert len(inspector.rows("verdicts/?is_tip=false")) == 1


def test_a_no_stores_no_criteria_in_an_answer_a_revision_or_a_verdict():
    team = make_team(items=1)
    api, [item], no = Api(team.people[0]), team.items, {"is_tip": False, "criteria": [1, 7]}
    path = f"campaigns/{team.campaign.pk}/items/{item.pk}/answer/"
    assert api("POST", path, no)["answer"]["criteria"] == []
    assert api("PUT", path, no | {"is_tip": True})["criteria"] == [1, 7]
    assert api("PUT", path, no)["criteria"] == []
    assert Answer.objects.get().criteria == 0
    Api(team.inspector)("POST", f"items/{item.pk}/verdict/", no | {"version": fresh(item).version})
    assert label_of(item) == (False, [])


def test_a_replay_is_one_answer_and_a_yes_needs_a_criterion():
    team = make_team()
    api, item = Api(team.people[0]), team.items[0]
    path = f"campaigns/{team.campaign.pk}/items/{item.pk}/answer/"
    assert api.send("POST", path, {"is_tip": True}).status_code == 422
    assert api("POST", path, {"is_tip": False}) == api("POST", path, {"is_tip": False})
    assert Answer.objects.count() == 1
    assert api("DELETE", path)["item"]["id"] == item.pk
    assert Answer.objects.count() == 0


def test_an_annotator_from_elsewhere_gets_nothing_of_a_campaign():
    team, outsider = make_team(), Api("annotator")
    [item, *_] = team.label("y n")
    campaign = f"campaigns/{team.campaign.pk}/"
    calls = [
        ("POST", f"{campaign}next/", None),
        ("POST", f"{campaign}items/{item.pk}/answer/", {"is_tip": False}),
        ("GET", f"{campaign}guidelines/", None),
        ("GET", f"{campaign}answers/mine/", None),
        ("GET", f"items/{item.pk}/discussion/", None),
        ("POST", f"items/{item.pk}/discussion/", {"text": "我也说说"}),
    ]
    assert [outsider.send(*call).status_code for call in calls] == [403, 403, 404, 404, 403, 403]
    assert outsider.rows("campaigns/mine/") == []


def test_labels_from_elsewhere_are_mapped_imported_and_exported(run_jobs):
    api = Api("inspector")
    file = {"file": ("旧.csv", "song,sentence,tip,criteria\n纸船,路灯亮了,好,5\n纸船,雨停了,,\n".encode())}
    assert "好" in api.send("POST", "dataset/import/", file).json()["error"]["message"]
    job = api("POST", "dataset/import/", file | {"meaning": ["好=yes"]})
    run_jobs("annotation.import")
    assert api("GET", f"jobs/{job['id']}/")["result"]["skipped_rows"] == [
        {"row": 3, "reason": "Nobody has labelled it."}
    ]
    assert api("GET", "dataset/")["whole"]["criteria"]["5"] == 1
    assert all("路灯亮了" in text_of(api.send("GET", f"exports/{name}")) for name in ("mtips.csv", "splits.zip"))


def test_a_gold_item_looks_like_any_other():
    team = make_team(items=2)
    gold, plain = team.items
    Item.objects.filter(pk=gold.pk).update(state="gold", drawn="gold")
    api, campaign = Api(team.people[0]), f"campaigns/{team.campaign.pk}/"
    seen = [api.send("POST", f"{campaign}next/")]
    seen += [api.send("POST", f"{campaign}items/{item.pk}/answer/", {"is_tip": False}) for item in (gold, plain)]
    seen.append(api.send("GET", f"{campaign}answers/mine/"))
    assert [(response.status_code, "gold" in response.text) for response in seen] == [(200, False)] * 4


@pytest.mark.parametrize(
    "path", ["items/", "items/{item}/", "items/{item}/discussion/", "verdicts/", "{campaign}answers/"]
)
def test_an_answer_revised_after_seeing_how_others_answered_stays_in_kappa_as_it_was(path):
    team = make_team(items=2, roles=["inspector"])
    api, campaign, (item, _) = Api(team.people[0]), f"campaigns/{team.campaign.pk}/", team.label("y y", "n n")
    assert [answer["can_discuss"] for answer in api.rows(f"{campaign}answers/mine/")] == [True, True]
    api("GET", path.format(item=item.pk, campaign=campaign))
    api("PUT", f"{campaign}items/{item.pk}/answer/", {"is_tip": False})
    assert api("GET", f"{campaign}agreement/")["kappa"] == 1


SECRETS = ["同伴的理由", "旧的理由", "裁定的备注", "0.4242", "0.7373"]


def everything_shown_to(api, team, earlier, tip):
    """The answers to every GET, with the ids of either campaign."""
    seen = ""
    for _, method, path, operation in operations():
        for one in (team, earlier) if method == "GET" else ():
            [item] = one.items
            ids = {"campaign": one.campaign.pk, "item": item.pk, "song": item.song_id, "tip": tip.pk, "kind": "jsonl"}
            ids |= dict.fromkeys(["id", "job", "audit", "impression"], 1)
            searches = "?q=路灯&method=exact" if "search" in operation["tags"] else ""
            seen += text_of(api.send("GET", path.format(**ids) + searches))
    return seen


@pytest.mark.parametrize("roles", [(), ("inspector", "curator", "admin")], ids=["annotator", "with every role"])
def test_no_call_shows_a_peers_answer_a_verdict_or_a_score_for_a_sentence_that_you_may_still_answer(roles):
    team = make_team(items=1, roles=roles)
    [item], others = team.items, [make_person("annotator"), make_person("annotator")]
    team.answer(1, item, "y", reason=SECRETS[0])
    earlier = Team(create_campaign("旧的", others, None, sentences=[item.sentence]), others, team.inspector)
    earlier.answer(0, earlier.items[0], "y", reason=SECRETS[1])
    give_verdict(earlier.items[0], earlier.items[0].version, team.inspector, is_tip=True, criteria=1, note=SECRETS[2])
    tip = desk.decide(desk.propose(item.sentence, team.inspector), "approved", team.inspector)
    Tip.objects.update(score=0.4242, style=0.7373)
    Sentence.objects.update(style_score=0.4242)
    api = Api(team.people[0])

    seen = everything_shown_to(api, team, earlier, tip)
    assert [word for word in [*SECRETS, '"is_tip"', '"label"', '"decided"'] if word in seen] == []

    # The same walk does find them once they may be seen.
    team.answer(0, item, "n")
    Person.objects.filter(pk=api.person.pk).update(is_inspector=True, is_curator=True)
    seen = everything_shown_to(api, team, earlier, tip)
    assert [word for word in SECRETS if word in seen] == SECRETS
