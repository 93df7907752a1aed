import csv
import io
import json
from dataclasses import asdict

import pytest

from annotation.campaigns import create_campaign
from ranking import desk
from ranking.engine.settings import Settings
from ranking.preferences import current_settings
from tests.factories import make_review, make_sentence, make_song
from tests.ranking.fakes import LINES
from tests.ranking.looking import tip_of

HTMX = {"HX-Request": "true"}


def test_the_queue_shelves_songs_by_how_far_they_have_got(song, add_reviews, client_for):
    client = client_for("curator")
    done, barren = add_reviews(make_song("完成"), [f"{LINES[0]}呀"]), add_reviews(make_song("空白"), ["好"])
    desk.decide(done.tips.get(), "approved", client.person)

    shelves = [list(client.get(f"/desk/?show={shelf}").context["page"]) for shelf in ["?", "finished", "none"]]

    assert shelves == [[song], [done], [barren]]


@pytest.mark.parametrize("songs", [1, 4])
def test_the_queue_and_the_desk_take_the_same_queries_however_much_they_show(
    add_reviews, client_for, django_assert_num_queries, songs
):
    song = [add_reviews(make_song(f"歌{number}"), LINES[: 3 * songs]) for number in range(songs)][-1]
    client = client_for("curator")

    with django_assert_num_queries(11):
        client.get("/desk/")
    with django_assert_num_queries(11 if songs == 1 else 10):
        client.get(f"/desk/{song.pk}/")


def test_the_desk_says_which_reviews_the_model_could_not_read(add_reviews, client_for):
    song = add_reviews(make_song(), ["What a lovely tune", "この曲が大好きです"])

    page = client_for("curator").get(f"/desk/{song.pk}/").text

    assert "Latin script 1" in page
    assert "Japanese 1" in page
    assert "No sentence of this song is good enough" in page


def test_a_song_that_was_never_ranked_can_be_ranked_from_its_desk(client_for, reader, run_jobs):
    client, song = client_for("curator"), make_song()
    make_review(song, LINES[0])

    assert "Finding tips" in client.post(f"/desk/{song.pk}/act/", {"action": "rank"}, headers=HTMX).text
    run_jobs()

    assert LINES[0] in client.get(f"/desk/{song.pk}/").text


def test_a_request_from_a_stale_page_gets_a_warning_and_the_desk_as_it_is(song, client_for, curator):
    tip = desk.edit(tip_of(LINES[0]), "夏天吹成了长信", curator)
    sent = {"action": "approved", "tip": tip.pk, "revision": 0}

    page = client_for("curator").post(f"/desk/{song.pk}/act/", sent, headers=HTMX).text

    assert "This tip has changed since you last saw it." in page
    assert "夏天吹成了长信" in page
    assert tip_of(LINES[0]).state == "proposed"


def test_a_curator_who_has_yet_to_label_a_sentence_does_not_see_its_scores(song, client_for):
    client = client_for("curator", "annotator")
    create_campaign("一轮", [client.person], None, sentences=[tip_of(LINES[0]).sentence, make_sentence(song, LINES[5])])

    page = client.get(f"/desk/{song.pk}/").text

    assert (page.count("its scores are hidden"), page.count("Its chance of being a tip")) == (2, 8)
    for line in [*LINES[:2], LINES[5]]:
        desk.decide(tip_of(line), "approved", client.person)
    exported = client.get("/desk/tips.jsonl").getvalue().splitlines()
    assert [json.loads(line)["criterion"] for line in exported] == [None, 5, None]


def test_the_download_holds_approved_tips_only_and_no_formula(song, client_for):
    client = client_for("curator")
    desk.decide(desk.edit(tip_of(LINES[1]), "=雨落在屋顶", client.person), "approved", client.person)

    for url in ["/desk/tips.csv", f"/desk/{song.pk}/tips.csv"]:
        [row] = csv.DictReader(io.StringIO(client.get(url).getvalue().decode("utf-8-sig")))
        assert (row["song_id"], row["text"], row["original"], row["model_version"]) == (
            "s1",
            "'=雨落在屋顶",
            LINES[1],
            "0",
        )


def test_a_curator_can_change_the_settings_within_their_limits(client_for):
    client = client_for("curator")

    refused = client.post("/models/settings/", asdict(Settings()) | {"min_length": 30})
    client.post("/models/settings/", asdict(Settings()) | {"formula": "paper", "topics": 6})

    assert "cannot be longer than the longest" in refused.text
    assert current_settings() == Settings(formula="paper", topics=6)
