import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.campaigns import create_campaign
from corpus.models import Import
from ranking import desk
from ranking.audits import start_audit
from retrieval import impressions
from retrieval.models import Impression
from retrieval.query import Query
from tests.api.test_access import operations
from tests.api.world import Api
from tests.factories import make_review, make_song
from workspace.models import Job, ModelVersion, Person, Role

# Beside the token's and the page's own query.
EXTRA_QUERIES = {
    "list_reviews": 2,
    "list_tips": 1,
    "list_marks": 1,
    "list_campaigns": 1,
    "list_my_answers": 1,
    "list_items": 2,
    "list_verdicts": 2,
    "list_models": 1,
}


def test_pages_follow_an_order_with_ties_and_gaps_and_give_each_row_once(db):
    song, likes = make_song(), [5, None, 0, 9, 5, None, 5, 2**31 - 1, 0]
    ids = [make_review(song, f"第{number}条", count).pk for number, count in enumerate(likes)]
    api = Api("curator")
    for limit in (1, 2, 4, 9, 10):
        rows = api.rows(f"songs/{song.pk}/reviews/?limit={limit}")
        assert [ids.index(row["id"]) for row in rows] == [7, 3, 0, 4, 6, 1, 2, 5, 8]


def test_a_row_added_between_pages_shifts_nothing_and_the_filter_is_kept(db):
    for title, genre in zip("甲乙丙丁", ["rock", "film", "rock", "rock"], strict=True):
        make_song(title, genre=genre)
    api = Api("curator")
    first = api("GET", "songs/?genre=rock&limit=2")
    make_song("戊", genre="rock")
    assert [song["title"] for song in first["results"] + api.rows(first["next"])] == ["丁", "丙", "甲"]


@pytest.mark.parametrize("query", ["cursor=1.2", "cursor=x", "cursor=-1", f"cursor={2**63}", "limit=0", "limit=1001"])
def test_a_bad_cursor_or_limit_is_refused(db, query):
    assert list(Api("curator").send("GET", f"songs/?{query}").json()["error"]["fields"]) == [query.partition("=")[0]]


def test_each_list_takes_the_same_few_queries_for_one_row_as_for_many(world):
    caller = world.people["annotator"]
    Person.objects.filter(pk=caller.pk).update(**{f"is_{role}": True for role in Role})
    curator, impression = world.people["curator"], Impression.objects.get()
    desk.decide(desk.propose(world.sentence, curator), "approved", curator)
    impressions.mark(impression, world.sentence, False, curator)
    impressions.save_impression("雨天", Query("雨"), curator)
    create_campaign("第三轮", world.team.people, curator)
    start_audit("再查", world.team.people[1:], 1, curator)
    ModelVersion.objects.create(kind="style", number=1, uid="one", created_by=curator)
    assert Import.objects.count() > 1 < Job.objects.count()
    api, counts = Api(caller), {}

    for name, method, path, operation in operations():
        if any(parameter["name"] == "cursor" for parameter in operation.get("parameters", [])) and name != "read_feed":
            api(method, url := path.format(**world.ids))
            with CaptureQueriesContext(connection) as few:
                assert api(method, f"{url}?limit=1")["next"], name
            with CaptureQueriesContext(connection) as many:
                api(method, url)
            assert len(few) == len(many), name
            if name != "list_answers":  # what it spends on recording that they were seen is annotation's to hold
                counts[name] = len(many)

    assert counts == {name: 2 + EXTRA_QUERIES.get(name, 0) for name in counts}
    assert len(counts) >= 19
