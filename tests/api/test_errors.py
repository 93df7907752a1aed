"""Bad input gets a 4xx, and every failure has one shape."""

import json

import pytest
from django.conf import settings
from django.test import Client

from corpus.models import Song
from tests.api.test_access import calls_in, operations
from tests.api.world import Api, undone
from tests.factories import make_sentence, make_song
from workspace.models import Person

HUGE = 10**30
DEEP = json.loads("[" * 100 + "]" * 100)
UNSTORABLE = ["a\0b", "a\ud83d"]


@pytest.fixture
def api(db):
    return Api("curator")


@pytest.fixture
def everyone(world):
    Person.objects.filter(pk=world.people["annotator"].pk).update(is_inspector=True, is_curator=True, is_admin=True)
    return Api(world.people["annotator"])


def test_no_field_of_any_body_takes_a_nul_half_an_emoji_a_huge_number_or_deep_json(world, everyone):
    calls, tried = calls_in(world), 0
    for name, method, path, _ in operations():
        body = calls[name].body or {}
        for field in [] if "file" in body else body:
            bad = [*UNSTORABLE, DEEP, *([] if isinstance(body[field], str) else [HUGE, [HUGE]])]
            for value in bad:
                with undone():
                    response = everyone.send(method, path.format(**world.ids | calls[name].ids), body | {field: value})
                assert response.status_code in (400, 422), (name, field, value)
                tried += 1
    assert tried > 150


def test_no_query_parameter_breaks_on_garbage(world, everyone):
    calls = calls_in(world)
    for name, method, path, operation in operations():
        for parameter in operation.get("parameters", []):
            for value in [HUGE, -HUGE, "%00", "%ED%A0%BD", "NaN"] if parameter["in"] == "query" else []:
                url = f"{path.format(**world.ids)}?{calls[name].query}&{parameter['name']}={value}"
                status = everyone.send(method, url).status_code
                is_text = parameter["schema"]["type"] == "string" and "enum" not in parameter["schema"]
                assert status == 400 or (is_text and value != "%00" and status == 200), url


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"[" * 100_000, 422),
        (b'{"title": ' + b"9" * 10_000 + b"}", 400),
        (b'{"title": NaN}', 400),
        (b'{"title": "\xff"}', 400),
        (b'{"\\ud83d": 1}', 400),
        (b"[]", 400),
        (b"null", 400),
        (b"", 400),
        (b'{"title": "' + b"x" * settings.DATA_UPLOAD_MAX_MEMORY_SIZE + b'"}', 413),
    ],
    ids=["deep", "long number", "NaN", "not UTF-8", "half an emoji as a key", "list", "null", "empty", "large"],
)
def test_a_body_that_cannot_be_read_is_refused_and_stores_nothing(api, body, status):
    response = api.send("POST", "songs/", body)
    assert (response.status_code, list(response.json()), Song.objects.count()) == (status, ["error"], 0)


@pytest.mark.parametrize(
    ("method", "path", "status", "code"),
    [
        ("GET", "songs/1/", 404, "not_found"),
        ("GET", f"songs/{HUGE}/", 404, "not_found"),
        ("GET", "exports/tips.pdf", 404, "not_found"),
        ("POST", "nothing/", 404, "not_found"),
        ("DELETE", "songs/", 405, "method_not_allowed"),
        ("OPTIONS", "songs/", 405, "method_not_allowed"),
        ("GET", "people/", 403, "forbidden"),
        ("GET", "songs/?q=%00", 400, "bad_request"),
        ("GET", "feed/?cursor=7", 409, "conflict"),
    ],
)
def test_every_failure_has_the_same_shape(api, method, path, status, code):
    response = api.send(method, path, accept="text/html")
    error = response.json()["error"]
    assert (response.status_code, error["code"], list(error)) == (status, code, ["code", "message"])


def test_a_fault_of_ours_has_that_shape_too_and_tells_nothing(api, monkeypatch):
    monkeypatch.setattr("tipsmith.api.resources.songs.save_song", lambda *_: 1 / 0)
    api.client.raise_request_exception = False
    response = api.send("POST", "songs/", {"title": "纸船"})
    assert (response.status_code, response.json()["error"]["code"]) == (500, "internal_server_error")
    assert "zero" not in response.text


def test_faults_are_named_by_their_path(api):
    response = api.send("POST", "imports/", {"song": {"play_count": -1}, "reviews": [{"text": "好"}, 7]})
    assert response.json()["error"] == {
        "code": "bad_request",
        "message": 'reviews.1: Expected a dictionary of items but got type "int".',
        "fields": {
            "reviews.1": ['Expected a dictionary of items but got type "int".'],
            "song.title": ["This field is required."],
            "song.play_count": ["Ensure this value is greater than or equal to 0."],
        },
    }


def test_a_list_past_its_limit_is_refused_whole_and_a_shorter_one_names_its_first_faults(api):
    def faults(count):
        return list(api.send("POST", "imports/", {"reviews": [0] * count}).json()["error"]["fields"])

    assert faults(50_001) == ["reviews"]
    assert faults(500) == [f"reviews.{place}" for place in range(20)]


def test_a_misspelt_field_or_filter_is_not_ignored(api):
    song = make_song()
    assert list(api.send("PATCH", f"songs/{song.pk}/", {"titel": "风"}).json()["error"]["fields"]) == ["titel"]
    assert list(api.send("GET", "tips/?status=approved").json()["error"]["fields"]) == ["status"]


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("POST", "songs/", {}),
        ("POST", "songs/", b"{"),
        ("POST", "models/roll-back/", None),
        ("GET", "songs/1/", None),
        ("GET", "tips/?state=x", None),
        ("GET", "people/", None),
        ("PUT", "songs/", None),
    ],
)
def test_messages_follow_accept_language(api, method, path, body):
    chinese, english = (api.send(method, path, body, accept_language=code) for code in ("zh-CN", "en"))
    assert english.json()["error"]["message"].isascii()
    assert any("一" <= letter <= "鿿" for letter in chinese.json()["error"]["message"])


def test_a_form_sent_in_place_of_json_is_told_so(api):
    assert api.client.post("/api/v1/songs/", {"title": "纸船"}).status_code == 415


def test_a_chunked_body_is_not_taken_for_an_empty_one(api):
    assert api.send("PATCH", f"songs/{make_song().pk}/", transfer_encoding="chunked").status_code == 411


def test_a_search_before_the_first_index_is_no_server_error(api):
    make_sentence(make_song())
    assert api.send("GET", "search/?q=雨").status_code == 409


def test_a_missing_slash_redirects_without_losing_the_body():
    response = Client(enforce_csrf_checks=True).post("/api/v1/songs?a=1")
    assert (response.status_code, response["Location"]) == (308, "/api/v1/songs/?a=1")
