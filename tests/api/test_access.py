"""Every endpoint, called as each role, with a read-only token and by a stranger."""

from dataclasses import dataclass, field

import jsonschema
import pytest
from django.test import Client

from tests.api.world import Api, undone
from tipsmith.api import urls
from tipsmith.api.schema import schema_in
from workspace import people
from workspace.models import Token

CSV = {"file": ("新歌.csv", "评论,点赞数\n路灯把影子拉得很长,3\n".encode())}
REVIEWS = {"reviews": [{"text": "路灯把影子拉得很长", "likes": 3}]}
YES = {"is_tip": True, "criteria": [5]}


@dataclass
class Call:
    """`who` spells the roles that may: Annotator, Inspector, Curator, aDmin, and P for a curator's read-only token."""

    who: str
    body: dict | None = None
    query: str = ""
    ids: dict = field(default_factory=dict)
    refused: bool = False  # it passes the door, and the planted workspace gives it a reason to say no


def calls_in(world, role="curator"):
    annotators = [person.pk for person in world.team.people]

    def on(state, who, **body):
        item = world.items[state]
        return Call(who, body | {"version": item.version} if who == "I" else body or None, ids={"item": item.pk})

    return {
        "read_feed": Call("CP"),
        "list_approved_tips": Call("CP"),
        "submit_song": Call("C", {"song": {"title": "新歌"}} | REVIEWS),
        "add_reviews": Call("C", REVIEWS),
        "submit_file": Call("C", CSV),
        "preview_file": Call("C", CSV),
        "list_imports": Call("C"),
        "get_import": Call("C"),
        "take_back_import": Call("C"),
        "list_songs": Call("C"),
        "add_song": Call("C", {"title": "新歌"}),
        "import_song_details": Call("C", {"file": ("details.csv", "title,genre\n晚风,rock\n,rock\n".encode())}),
        "get_song": Call("C"),
        "change_song": Call("C", {"genre": "rock"}),
        "list_reviews": Call("C"),
        "list_tips": Call("C"),
        "propose_tip": Call("C", {"sentence": world.sentence.pk}),
        "get_tip": Call("C"),
        "decide_tip": Call("C", {"state": "rejected", "reason": "too_similar"}),
        "edit_tip": Call("C", {"text": "鼓点像雨"}),
        "move_tip": Call("C", {"place": 1}),
        "propose_next_tip": Call("C"),
        "undo_tip_change": Call("C"),
        "rank_song": Call("C"),
        "export_tips": Call("C"),
        "search_sentences": Call("C", query="q=晚风"),
        "search_songs": Call("C", query="q=晚风"),
        "export_search": Call("C", query="q=晚风"),
        "get_search_methods": Call("C"),
        "train_doc2vec": Call("C"),
        "rebuild_index": Call("C"),
        "list_impressions": Call("C"),
        "save_impression": Call("C", {"name": "雨天", "q": "下雨"}),
        "rename_impression": Call("C", {"name": "雨天"}),
        "delete_impression": Call("C"),
        "list_marks": Call("C"),
        "mark_sentence": Call("C", {"sentence": world.sentence.pk, "fits": True}),
        "list_campaigns": Call("I"),
        "create_campaign": Call("I", {"name": "第三轮", "annotators": annotators}),
        "list_open_campaigns": Call("IC"),
        "get_campaign": Call("I"),
        "change_campaign": Call("I", {"answers": 3}),
        "delete_campaign": Call("I", ids={"campaign": world.empty_campaign.pk}),
        "set_campaign_state": Call("I", {"state": "paused"}),
        "draw_sentences": Call("I", {"size": 3}),
        "send_sentences": Call("IC", {"sentences": [world.sentence.pk]}),
        "add_gold_items": Call("I", {"count": 1}, ids={"campaign": world.empty_campaign.pk}),
        "list_annotators": Call("IC"),
        "list_my_campaigns": Call("A"),
        "take_next_item": Call("A"),
        "answer_item": on("open", "A", **YES),
        "revise_answer": on("agreed", "A", is_tip=False),
        "undo_answer": on("split", "A"),
        "skip_item": on("open", "A"),
        "flag_item": on("open", "A", note="断句不对"),
        "list_my_answers": Call("A"),
        "get_guidelines": Call("AI"),
        "publish_guidelines": Call("I", {"text": "从严", "examples": {"1": ["她一开口天就亮了"]}}),
        "list_criteria": Call("AICD"),
        "list_items": Call("I"),
        "get_item": Call("I"),
        "get_discussion": on("decided", "AI"),
        "add_comment": on("split", "AI", text="再看看"),
        "give_verdict": on("split", "I", **YES),
        "reopen_item": on("decided", "I"),
        "send_item_back": on("flagged", "I"),
        "exclude_item": on("flagged", "I"),
        "recut_item": on("flagged", "I", pieces=["下班路上"]),
        "set_item_gold": on("decided", "I", is_gold=True),
        "make_example": on("agreed", "I"),
        "get_agreement": Call("I"),
        "list_audits": Call("IC"),
        "start_audit": Call("IC", {"name": "再查", "annotators": annotators, "songs": 1}),
        "get_audit_outcome": Call("IC"),
        "list_answers": Call("I"),
        "list_verdicts": Call("I"),
        "get_dataset": Call("I"),
        "import_labels": Call("I", {"file": ("labels.csv", "song,sentence,tip\n晚风,路灯亮了,yes\n".encode())}),
        "export_verdicts": Call("I"),
        "export_mtips": Call("I"),
        "export_answers": Call("I"),
        "export_splits": Call("I"),
        "list_models": Call("C"),
        "retrain_model": Call("C", refused=True),
        "promote_model": Call("C"),
        "roll_back_model": Call("C", refused=True),
        "get_ranking_settings": Call("C"),
        "change_ranking_settings": Call("C", {"top": 5}),
        "list_jobs": Call("ICD"),
        "get_job": Call("ICD", ids={"job": world.waiting_jobs.get(role, world.waiting_jobs["admin"]).pk}),
        "cancel_job": Call("ICD", ids={"job": world.waiting_jobs.get(role, world.waiting_jobs["admin"]).pk}),
        "retry_job": Call("ICD", ids={"job": world.stopped_jobs.get(role, world.stopped_jobs["admin"]).pk}),
        "get_me": Call("AICD"),
        "list_people": Call("D"),
        "list_audit_entries": Call("D"),
    }


def operations():
    for path, methods in schema_in("en")["paths"].items():
        for method, operation in methods.items():
            yield operation["operationId"], method.upper(), path, operation


def make(api, world, call, method, path):
    with undone():
        response = api.send(method, f"{path.format(**world.ids | call.ids)}?{call.query}", call.body)
        response.getvalue()
    return response


def test_the_table_knows_every_endpoint(world):
    routed = [one.view.__name__ for route in urls.ROUTES for one in route.callback.cls.endpoints.values()]
    assert sorted(routed) == sorted(calls_in(world)) == sorted(name for name, *_ in operations())
    others = [str(pattern.pattern) for pattern in urls.urlpatterns]
    assert others == ["docs/", "v1/", "v1/schema/", "v1/", "^v1/.*[^/]$"]


@pytest.mark.parametrize(
    ("letter", "role", "read_only"),
    [
        ("A", "annotator", False),
        ("I", "inspector", False),
        ("C", "curator", False),
        ("D", "admin", False),
        ("P", "curator", True),
        ("-", "inspector", True),
    ],
)
def test_each_caller_gets_what_the_schema_promises_or_is_forbidden(world, letter, role, read_only):
    api, calls = Api(world.people[role], read_only=read_only), calls_in(world, role)
    for name, method, path, operation in operations():
        call = calls[name]
        success = next(iter(operation["responses"]))
        expected = 403 if letter not in call.who else 422 if call.refused else int(success)
        response = make(api, world, call, method, path)
        assert response.status_code == expected, (name, response.getvalue())
        promised = operation["responses"][success if expected < 400 else "default"].get("content", {})
        if shape := promised.get("application/json"):
            jsonschema.Draft202012Validator(shape["schema"] | {"components": schema_in("en")["components"]}).validate(
                response.json()
            )


def test_a_stranger_is_refused_everywhere_even_with_an_admins_cookie(world):
    stranger, calls = Api(None), calls_in(world)
    stranger.client.force_login(world.people["admin"])
    for name, method, path, _ in operations():
        response = make(stranger, world, calls[name], method, path)
        assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer"), name


@pytest.mark.parametrize("end", ["revoke", "deactivate"])
def test_a_token_stops_working_at_once(db, end):
    api, admin = Api("curator"), Api("admin").person
    assert api("GET", "me/")["roles"] == ["curator"]
    if end == "revoke":
        people.revoke_token(Token.objects.get(person=api.person), admin)
    else:
        people.deactivate(api.person, admin)
    assert api.send("GET", "me/").status_code == 401


@pytest.mark.parametrize("header", ["Bearer", "Bearer a b", "Bearer \xff", "Basic eDp5", "Bearer tips_unknown"])
def test_a_malformed_token_is_a_401(db, header):
    assert Client().get("/api/v1/me/", headers={"Authorization": header}).status_code == 401


def test_a_job_of_another_role_is_not_found(world):
    inspector = Api(world.people["inspector"])
    assert inspector.send("POST", f"jobs/{world.waiting_jobs['curator'].pk}/cancel/").status_code == 404
    assert {job["kind"] for job in inspector.rows("jobs/")} == {"annotation.fill"}


def test_each_token_has_a_rate_of_its_own(db, settings):
    settings.API_RATE = 2
    api = Api("curator")
    first, second, third = (api.send("GET", "me/") for _ in range(3))
    assert (first.status_code, second.status_code, third.status_code) == (200, 200, 429)
    assert 0 < int(third["Retry-After"]) <= 60
    assert third.json()["error"]["code"] == "too_many_requests"
    assert Api(api.person).send("GET", "me/").status_code == 200
    settings.API_RATE = 0
    assert api.send("GET", "me/").status_code == 200
