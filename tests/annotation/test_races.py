"""Real requests, sent at the same moment to a live server."""

import json
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import pytest
from django.urls import reverse

from annotation.models import Answer, Verdict
from tests.annotation.teams import make_team
from tests.factories import make_person

CSRF = "a" * 32


@pytest.fixture
def poster(live_server, client_for):
    """poster(person, path) gives post(**fields), which returns the status and the body."""

    def for_person(person, path):
        cookie = f"sessionid={client_for(person).cookies['sessionid'].value}; csrftoken={CSRF}"

        def post(**fields):
            request = Request(
                live_server.url + path, urlencode(fields).encode(), {"Cookie": cookie, "X-CSRFToken": CSRF}
            )
            try:
                with urlopen(request, timeout=60) as response:
                    return response.status, response.read()
            except HTTPError as error:
                with error:
                    return error.code, error.read()

        return post

    return for_person


def at_once(action, arguments):
    start = threading.Barrier(len(arguments))

    def run(argument):
        start.wait()
        return action(argument)

    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(run, arguments))


def senders(poster, team):
    return [poster(person, reverse("annotation:send", args=[team.campaign.pk])) for person in team.people]


def hand(post, **fields):
    status, body = post(**{"action": "take"} | fields)
    assert status == 200
    return json.loads(body)["hand"]


def test_twenty_people_asking_at_once_leave_no_item_with_more_than_three_holders(poster):
    team = make_team(items=5, annotators=20, answers=3)

    hands = at_once(hand, senders(poster, team))

    assert Counter(item for held in hands for item in held) == {item.pk: 3 for item in team.items}
    assert Counter(map(len, hands)) == {1: 15, 0: 5}


def test_a_crowd_working_at_once_gives_every_item_exactly_its_answers(poster):
    team = make_team(items=8, songs=3, annotators=6, answers=3)

    def work(post):
        held = hand(post)
        while held:
            held = hand(post, action="no", item=held[0])

    at_once(work, senders(poster, team))

    assert Counter(Answer.objects.values_list("item", "standing")) == {(item.pk, "counted"): 3 for item in team.items}
    assert Verdict.objects.count() == 24


def test_one_answer_sent_many_times_at_once_is_stored_once(poster):
    team = make_team(items=3, annotators=1)
    (post,), item = senders(poster, team), team.items[0]

    at_once(lambda token: hand(post, action="no", item=item.pk, token=token), ["same"] * 4 + ["other tab"] * 4)

    assert list(Answer.objects.values_list("item", flat=True)) == [item.pk]
    assert Verdict.objects.count() == 1


def test_of_inspectors_deciding_at_once_one_wins_and_the_rest_are_told(poster):
    team = make_team(items=1)
    (item,) = team.label("y n")
    inspectors = [poster(make_person("inspector"), reverse("annotation:item", args=[item.pk])) for _ in range(4)]

    statuses = at_once(lambda post: post(action="no", version=item.version)[0], inspectors)

    assert sorted(statuses) == [200, 409, 409, 409]
    assert Verdict.objects.count() == 1
