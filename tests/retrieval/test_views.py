import json
from urllib.parse import parse_qs, urlsplit

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.campaigns import create_campaign, set_state
from ranking.models import Tip
from retrieval import upkeep
from retrieval.models import Impression
from tests.factories import make_person, make_sentence, make_song
from tests.retrieval.fakes import RAIN, TEARS
from workspace.models import Job


@pytest.fixture
def curator(client_for):
    return client_for("curator")


def shown(client, **address):
    return [result.sentence.text for result in client.get("/search/", address).context["found"].results]


def test_an_empty_workspace_says_what_to_do(curator, restart):
    assert "Submit a song" in curator.get("/search/").text


def test_the_blank_page_suggests_three_kinds_of_impression(curator, sentences):
    page = curator.get("/search/").text
    assert all(f"<h2>{kind}</h2>" in page for kind in ["Content", "Feeling", "Situation"])


@pytest.mark.parametrize("role", ["annotator", "inspector", "admin"])
def test_only_curators_search(client_for, role):
    assert client_for(role).get("/search/results/?q=a").status_code == 403


def test_the_address_holds_the_whole_search(curator, sentences):
    assert shown(curator, q="听哭了", exclude_literal="on", likes=10, singer="小禾") == ["眼泪止不住"]
    marks = {"fit": sentences[RAIN[0]].pk, "unfit": f"{sentences[TEARS[0]].pk} {sentences[TEARS[1]].pk}"}
    assert shown(curator, q="哭雨", **marks)[0] == RAIN[1]
    assert set(shown(curator, q="哭雨", tab="marked", **marks)) == {RAIN[0], *TEARS[:2]}


@pytest.mark.parametrize("value", ["-1", "x", "9" * 30, "１", "²", "%", "1 2"])
def test_garbage_in_the_address_breaks_nothing(curator, sentences, value):
    for name in ["method", "like", "impression", "fit", "song", "title", "genre", "likes", "tip", "tab", "top"]:
        assert curator.get("/search/", {"q": "哭", name: value}).status_code == 200


def test_a_sentence_stands_in_its_review_and_stays_text(curator, index):
    make_sentence(make_song("<i>歌"), "<b>哭了", before="<u>昨晚，", after="，然后睡着了")
    index()
    page = curator.get("/search/", {"q": "<b>哭", "method": "exact"}).text
    assert "<mark>&lt;b&gt;哭</mark>了" in page
    assert "&lt;u&gt;昨晚，<mark>&lt;b&gt;哭了</mark>，然后睡着了" in page
    assert "<i>" not in page and "<b>" not in page


def test_it_says_when_nothing_is_close(curator, sentences):
    assert "Nothing is close" in curator.get("/search/results/?q=量子力学").text
    assert "Nothing is close" not in curator.get("/search/results/?q=哭").text


@pytest.mark.parametrize("tab", ["sentences", "songs"])
def test_the_number_of_queries_does_not_grow_with_the_results(curator, sentences, index, tab):
    def queries():
        curator.get("/search/results/", {"q": "哭", "tab": tab})
        with CaptureQueriesContext(connection) as made:
            curator.get("/search/results/", {"q": "哭", "tab": tab})
        return len(made)

    few = queries()
    for word in "甲乙丙丁戊己庚辛":
        make_sentence(make_song(), f"{word}哭{word}")
    index()
    assert queries() == few <= 9


def test_a_search_that_must_wait_shows_its_job(curator, install_encoder):
    make_sentence(make_song())
    assert "Making sentences searchable" in curator.get("/search/results/?q=哭").text


def test_doc2vec_can_be_trained_from_the_page(curator, sentences):
    assert "Train it now" in curator.get("/search/results/?q=哭&method=doc2vec").text
    curator.post("/search/methods/train/")
    assert "Training TTA-Doc2Vec" in curator.get("/search/results/?q=哭&method=doc2vec").text
    assert "Training TTA-Doc2Vec" in curator.get("/search/methods/").text


def test_the_index_can_be_rebuilt_from_the_page(curator, sentences):
    curator.post("/search/methods/rebuild/")
    assert Job.objects.get(kind=upkeep.REBUILD).created_by == curator.person


def test_proposing_twice_makes_one_tip(curator, sentences):
    for _ in range(2):
        assert "Proposed" in curator.post(f"/search/sentences/{sentences[TEARS[0]].pk}/propose/").text
    assert Tip.objects.get().text == TEARS[0]


def test_a_sentence_is_sent_once_and_only_to_an_open_campaign(curator, sentences):
    campaign = create_campaign("第一批", [make_person("annotator")], None)

    def send():
        return curator.post(f"/search/sentences/{sentences[TEARS[0]].pk}/send/", {"campaign": campaign.pk})

    assert "Sent to" in send().text and "Already in" in send().text
    assert campaign.items.get().sentence.text == TEARS[0]
    set_state(campaign, "closed", curator.person)
    assert send().status_code == 422


def test_deleting_an_impression_can_be_undone_by_saving_again(curator, sentences):
    fit, unfit = sentences[RAIN[0]].pk, sentences[TEARS[0]].pk
    answer = curator.post(f"/search/impressions/?q=哭雨&fit={fit}&unfit={unfit}&likes=3", {"name": "湿"})
    saved = Impression.objects.get()
    assert parse_qs(urlsplit(answer["HX-Redirect"]).query) == {"likes": ["3"], "impression": [str(saved.pk)]}
    unsaved = urlsplit(curator.post(f"/search/impressions/{saved.pk}/delete/")["HX-Redirect"]).query
    assert not Impression.objects.exists()
    curator.post(f"/search/impressions/?{unsaved}", {"name": "湿"})
    assert dict(Impression.objects.get().marks.values_list("sentence", "fits")) == {fit: True, unfit: False}


def test_results_are_exported_as_filtered(curator, sentences):
    def exported(address):
        return [json.loads(line) for line in curator.get(f"/search/results.jsonl?{address}").getvalue().splitlines()]

    assert [(row["text"], row["song_id"], row["likes"]) for row in exported("q=哭&likes=20")] == [(TEARS[2], "s1", 20)]
    assert [(row["song"], set(row["evidence"])) for row in exported("q=哭&tab=songs")] == [("旧车站", set(TEARS))]
