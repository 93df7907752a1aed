from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from retrieval.engine import index as module
from retrieval.engine.index import VectorIndex, pack
from retrieval.engine.method import unit

COUNT, DIMENSIONS = 6_000, 200
VECTORS = unit(np.random.default_rng(0).standard_normal((COUNT, DIMENSIONS)))
QUERIES = unit(np.random.default_rng(1).standard_normal((10, DIMENSIONS)))
IDS = np.arange(COUNT) * 3 + 1
EVERY = np.ones(IDS[-1] + 1, bool)


@pytest.fixture
def empty(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "SCAN_UP_TO", 700)
    monkeypatch.setattr(module, "SHORTLIST", 800)
    return VectorIndex(DIMENSIONS, tmp_path)


def fill(index, step=333):
    for first in range(0, COUNT, step):
        index.extend(pack(IDS[first : first + step], VECTORS[first : first + step]))
    return index


@pytest.mark.parametrize("share", [1, 0.5, 0.15, 0.02])
def test_an_index_grown_in_odd_steps_finds_what_exact_search_does_under_any_filter(empty, share):
    index, allowed = fill(empty), np.random.default_rng(2).random(len(EVERY)) < share
    recalls = []
    for query in QUERIES:
        ids, scores = index.search(query, 20, allowed)
        assert len(ids) == 20 and allowed[ids].all() and (np.diff(scores) <= 0).all()
        assert scores == pytest.approx(VECTORS[ids // 3] @ query, abs=0.003)
        recalls.append(np.isin(IDS[np.argsort(-np.where(allowed[IDS], VECTORS @ query, -2))[:20]], ids).mean())
    assert np.mean(recalls) >= 0.95


def test_ids_past_the_end_of_the_filter_are_not_found(empty):
    assert sorted(fill(empty).search(QUERIES[0], 20, EVERY[:8])[0]) == [1, 4, 7]


def test_an_empty_index_finds_nothing(empty):
    assert len(empty.search(QUERIES[0], 20, EVERY)[0]) == len(empty.vectors(IDS[:3])) == 0


def test_vectors_come_back_in_the_order_asked_without_unknown_or_zero_ones(empty):
    empty.extend(pack(np.array([2, 5, 9]), np.stack([VECTORS[0], np.zeros(DIMENSIONS), VECTORS[1]])))
    assert empty.vectors(np.array([9, 5, 70, 2, 3])) == pytest.approx(VECTORS[[1, 0]], abs=0.002)


def test_it_can_be_searched_while_it_grows(empty):
    empty.extend(pack(np.array([0]), QUERIES[:1]))
    with ThreadPoolExecutor(4) as threads:
        growing = threads.submit(fill, empty, 100)
        best = list(threads.map(lambda _: empty.search(QUERIES[0], 1, EVERY)[0].tolist(), range(200)))
        growing.result()
    assert best == [[0]] * 200 and len(empty) == COUNT + 1


def test_it_leaves_no_file_that_could_be_damaged(empty, tmp_path):
    fill(empty)
    assert list(tmp_path.iterdir()) == []
