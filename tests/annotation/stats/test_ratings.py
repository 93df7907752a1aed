import itertools

import numpy as np
import pytest
from statsmodels.stats.inter_rater import cohens_kappa

from annotation.criteria import CRITERIA
from annotation.stats.kappa import Undefined
from annotation.stats.ratings import YES, Ratings

ITEMS, ANNOTATORS = 80, 5


def ratings_of(rows):
    item, annotator, code = np.array(rows, int).reshape(-1, 3).T
    return Ratings(item, annotator, code, ITEMS, ANNOTATORS)


@pytest.fixture(params=range(5))
def rows(request):
    """Shuffled answers with gaps, in which nobody ticks criterion 8."""
    random = np.random.default_rng(request.param)
    leaning = random.random(ITEMS)
    rows = [
        (item, annotator, YES | int(random.integers(128)) if random.random() < leaning[item] else 0)
        for item, annotator in itertools.product(range(ITEMS), range(ANNOTATORS))
        if random.random() < 0.6
    ]
    return random.permutation(rows).tolist()


def test_pairwise_kappa_equals_statsmodels(rows):
    said = {(item, annotator): int(code > 0) for item, annotator, code in rows}
    among = [3, 0, 4]

    kappa, shared = ratings_of(rows).pairwise(np.array(among))

    for (row, first), (column, second) in itertools.permutations(enumerate(among), 2):
        table = np.zeros((2, 2))
        for item in range(ITEMS):
            if (item, first) in said and (item, second) in said:
                table[said[item, first], said[item, second]] += 1
        assert kappa[row, column] == pytest.approx(cohens_kappa(table).kappa)
        assert shared[row, column] == table.sum()


def test_kappa_without_someone_equals_kappa_of_the_other_answers(rows):
    expected = [ratings_of([row for row in rows if row[1] != gone]).kappa().value for gone in range(ANNOTATORS)]

    assert ratings_of(rows).kappa_without_each() == pytest.approx(expected)


def test_a_criterions_kappa_is_q1s_kappa_for_ticking_it(rows):
    results = ratings_of(rows).by_criterion()

    for criterion, (ticks, kappa) in zip(CRITERIA, results, strict=True):
        as_q1 = [(item, annotator, YES if code & criterion.bit else 0) for item, annotator, code in rows]
        assert (ticks, kappa) == (sum(row[2] > 0 for row in as_q1), ratings_of(as_q1).kappa())
    assert results[7][1].undefined == Undefined.ALL_NO


def test_confusion_equals_a_count_of_every_pair(rows):
    expected = np.zeros((8, 8), int)
    for (item, _, one), (other_item, _, other) in itertools.combinations(rows, 2):
        for a, b in itertools.product(range(8), repeat=2) if item == other_item else ():
            ticked = [(code >> a & 1, code >> b & 1) for code in (one, other)]
            expected[a, b] += ticked == [(1, 1), (1, 1)] if a == b else sorted(ticked) == [(0, 1), (1, 0)]

    assert (ratings_of(rows).confusion() == expected).all()


def test_kappa_is_undefined_without_the_only_other_annotator_or_the_only_yes():
    pair = ratings_of([(0, 0, YES), (0, 1, 0), (1, 0, 0), (1, 1, 0)])
    trio = ratings_of(
        [(item, annotator, YES * (item == annotator == 0)) for item in range(7) for annotator in range(3)]
    )

    assert pair.kappa_without_each()[:2] == [None, None]
    assert trio.kappa_without_each()[0] is None


def test_no_answers_give_no_figures():
    ratings = ratings_of([])

    assert (ratings.kappa().value, ratings.alpha(), ratings.observed()) == (None, None, None)
    assert ratings.kappa_without_each() == [None] * ANNOTATORS
    assert not ratings.confusion().any()
    assert np.isnan(ratings.pairwise(np.arange(2))[0]).all()
