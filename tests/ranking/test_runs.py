import io
import os
from dataclasses import replace
from unittest.mock import Mock

import pytest
from django.core.management import call_command

from corpus.models import Review, Sentence, Song, digest_of
from corpus.signals import songs_changed
from corpus.songs import save_song
from ranking import desk, runs, scoring
from ranking.engine.settings import Settings
from ranking.models import Run
from ranking.preferences import save_settings
from ranking.scheduling import RANK, SONGS_A_JOB
from tests import tiny_models
from tests.factories import make_review, make_song
from tests.ranking.fakes import CHATTER, LINES, LOGITS, logit_of
from tests.ranking.looking import listed, tip_of
from workspace.models import Job


def big_song(add_reviews):
    song = make_song(review_count=len(CHATTER))
    Review.objects.bulk_create(Review(song=song, text=text, digest=digest_of(text)) for text in CHATTER)
    return add_reviews(song, LINES[5:])


def test_a_tip_comes_with_its_review_its_reasons_and_its_model_version(song):
    first, last = tip_of(LINES[0]), tip_of(LINES[9])

    assert listed(song) == LINES[:10]
    assert first.sentence.in_review == ("今天路过。", LINES[0], "")
    assert (first.version.number, first.criterion, first.novelty, round(first.style, 4)) == (0, 5, 1, 0.9999)
    assert last.novelty < 1
    assert last.score < first.score


def test_tips_do_not_wait_for_the_rest_of_the_song_to_be_cut(add_reviews):
    song = big_song(add_reviews)

    assert listed(song) == LINES[5:]
    assert song.reviews.filter(is_cut=False).count() > len(CHATTER) / 2


def test_adding_a_review_rereads_no_review_that_was_passed_over_and_scores_only_what_is_new(
    add_reviews, reader, monkeypatch
):
    monkeypatch.setattr("ranking.engine.reviews.CHORUS_CHARACTERS", 500)
    song = big_song(add_reviews)
    reader.model.read.clear()
    read, prepared = [], runs.prepared
    monkeypatch.setattr(runs, "prepared", lambda rows: read.extend(rows) or prepared(rows))

    add_reviews(song, [LINES[0], "Such a good tune"])
    add_reviews(song, ["What a voice"])

    assert listed(song) == [LINES[0], *LINES[5:]]
    assert reader.model.read == [LINES[0]]
    assert len(read) / 2 < len(CHATTER) / 2
    assert Run.objects.get().unread == {"latin": 2}


def test_removing_reviews_makes_the_next_run_read_everything(add_reviews):
    song = add_reviews(make_song(), [*LINES[:2], "Such a good tune"])
    song.reviews.exclude(text=LINES[1]).delete()

    add_reviews(song, [])

    assert listed(song) == [LINES[1]]
    assert Run.objects.get().unread == {}


def test_new_reviews_undo_no_decision_and_bring_back_no_rejected_tip(add_reviews, curator):
    song = add_reviews(make_song(), LINES[4:])
    desk.decide(tip_of(LINES[13]), "approved", curator)
    desk.edit(tip_of(LINES[12]), "猫替我想念", curator)
    desk.decide(tip_of(LINES[4]), "rejected", curator, "not_a_tip")
    survivor = tip_of(LINES[5])

    add_reviews(song, [*LINES[:4], f"又来了。{LINES[4]}", f"{LINES[4]}的味道"])

    assert listed(song) == [*LINES[:4], *LINES[5:9], "猫替我想念", LINES[13]]
    assert tip_of(LINES[13]).state == "approved"
    assert tip_of(LINES[5]).pk == survivor.pk


def test_new_settings_renew_the_proposals_without_scoring_again(song, curator, reader, run_jobs):
    reader.model.read.clear()

    save_settings(replace(Settings(), top=3, max_length=11), curator)
    run_jobs(RANK)

    assert listed(song) == [LINES[1], LINES[3], LINES[4]]
    assert reader.model.read == []


def test_a_new_title_is_scored_afresh(song, curator, reader, run_jobs):
    reader.model.read.clear()
    song.title = "纸飞机"

    save_song(song, curator)
    run_jobs(RANK)

    assert sorted(reader.model.read) == sorted(LINES)


@pytest.fixture
def restart(monkeypatch):
    monkeypatch.setattr("tipsmith.management.commands.serve.supervise", lambda children: None)
    monkeypatch.setattr("tipsmith.management.commands.serve.connection", Mock())
    monkeypatch.setattr("os.environ", os.environ.copy())
    return lambda: call_command("serve", "--no-workers", "--port=0", stdout=io.StringIO())


def test_a_new_starter_renews_the_proposals_once_and_keeps_the_decisions(
    song, curator, reader, run_jobs, settings, restart, monkeypatch
):
    desk.decide(tip_of(LINES[1]), "rejected", curator, "not_a_tip")
    settings.STARTERS = settings.STARTERS | {"style": tiny_models.style()}
    monkeypatch.setitem(LOGITS, LINES[0], -5)

    restart()
    run_jobs(RANK)

    assert listed(song) == LINES[2:12]
    restart()
    assert not Job.objects.filter(kind=RANK, state__in=Job.OPEN).exists()


def test_a_missing_starter_does_not_stop_the_server_from_starting(song, settings, restart, tmp_path):
    settings.STARTERS = settings.STARTERS | {"style": tmp_path}
    restart()
    assert listed(song) == LINES[:10]


def test_a_bulk_import_keeps_out_of_the_lane_where_single_songs_are_ranked(reader, run_jobs):
    songs = [make_song(f"歌{number}") for number in range(SONGS_A_JOB + 2)]
    for song in songs:
        make_review(song, LINES[0])

    songs_changed.send(Song, song_ids=[song.pk for song in songs[1:]], by=None)
    songs_changed.send(Song, song_ids=[songs[0].pk], by=None)

    jobs = Job.objects.filter(kind=RANK).order_by("pk")
    assert [(job.lane, len(job.arguments["songs"])) for job in jobs] == [
        ("background", SONGS_A_JOB),
        ("background", 1),
        ("prompt", 1),
    ]
    run_jobs(RANK)
    assert {tuple(listed(song)) for song in songs} == {(LINES[0],)}


def test_the_background_gives_ordinary_sentences_a_score_for_campaigns(add_reviews, run_jobs, reader, monkeypatch):
    monkeypatch.setattr(scoring, "SAMPLE_A_SONG", 300)
    big_song(add_reviews)

    run_jobs("corpus.cut", "ranking.score")

    scored = Sentence.objects.exclude(style_score=None)
    assert len(scored) == len(reader.model.read) == 300
    assert all(sentence.style_score == logit_of(sentence.text) for sentence in scored)
