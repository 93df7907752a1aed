import pytest
from django.core.cache import cache

from retrieval import catalogue, spaces
from tests.api.world import LetterCounts, plant
from tests.ranking.fakes import FakeReader


@pytest.fixture(autouse=True)
def fresh_process(monkeypatch):
    """Small stand-ins for the models, and no memory of earlier tests' calls or sentences."""
    reader = FakeReader()
    monkeypatch.setattr("ranking.scoring.reader_in", lambda folder: reader)
    monkeypatch.setattr("corpus.cutting.current_segmenter", lambda: reader.segmenter)
    monkeypatch.setattr("retrieval.methods.for_sentences", lambda version: LetterCounts())
    monkeypatch.setattr("retrieval.methods.for_queries", lambda version: LetterCounts())
    for forget in (cache.clear, catalogue.forget, spaces.forget):
        forget()


@pytest.fixture
def world(run_jobs):
    return plant(run_jobs)
