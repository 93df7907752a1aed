import pytest

from corpus.models import Song
from corpus.signals import songs_changed
from tests.factories import make_person, make_review, make_song
from tests.ranking.fakes import LINES, FakeReader


@pytest.fixture
def reader(monkeypatch):
    """Fake models behind the worker and the `tips` command. They note what they were asked to read."""
    fake = FakeReader()
    monkeypatch.setattr("ranking.scoring.reader_in", lambda folder: fake)
    monkeypatch.setattr("corpus.cutting.current_segmenter", lambda: fake.segmenter)
    return fake


@pytest.fixture
def add_reviews(reader, run_jobs):
    """add_reviews(song, texts): store them and run the ranking that this sets off, but no background job."""

    def add(song, texts):
        for text in texts:
            make_review(song, text, likes=3)
        songs_changed.send(Song, song_ids=[song.pk], by=None)
        run_jobs("ranking.rank")
        return song

    return add


@pytest.fixture
def song(add_reviews):
    """A ranked song whose proposals are LINES[:10], with four more in reserve."""
    return add_reviews(make_song(external_id="s1"), [f"今天路过。{line}" for line in LINES])


@pytest.fixture
def curator(db):
    return make_person("curator")
