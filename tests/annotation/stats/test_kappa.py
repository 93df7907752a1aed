import itertools

import numpy as np
import pytest
from statsmodels.stats.inter_rater import fleiss_kappa

from annotation.stats.kappa import Kappa, Undefined, fleiss, krippendorff
from annotation.stats.simulation import coverage


def counts(items):
    words = items.split()
    return np.array([word.count("y") for word in words], int), np.array([len(word) for word in words], int)


@pytest.mark.parametrize("seed", range(25))
def test_kappa_equals_statsmodels_when_items_have_equal_answers(seed):
    random = np.random.default_rng(seed)
    answers, items = int(random.integers(2, 9)), int(random.integers(8, 300))
    yes = random.binomial(answers, random.beta(0.5, 0.5, items))

    kappa = fleiss(yes, np.full(items, answers))

    assert kappa.value == pytest.approx(fleiss_kappa(np.stack([yes, answers - yes], axis=1)), abs=1e-12)
    assert -1 <= kappa.low <= kappa.value <= kappa.high <= 1
    assert kappa.items == items


def test_unequal_answers_follow_the_documented_rule_and_single_answers_are_left_out():
    kappa = fleiss(*counts("yyy nnn yyn nnn yn yn y n y"))

    assert (kappa.value, kappa.items) == (pytest.approx(0.100), 6)


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ("", Kappa(0, undefined=Undefined.NO_ITEMS)),
        ("y n", Kappa(0, undefined=Undefined.NO_ITEMS)),
        ("nn nnn y", Kappa(2, undefined=Undefined.ALL_NO)),
        ("yy yyy n", Kappa(2, undefined=Undefined.ALL_YES)),
    ],
)
def test_kappa_is_undefined_with_its_reason_and_never_nan(items, expected):
    assert fleiss(*counts(items)) == expected
    assert krippendorff(*counts(items)) is None


def test_a_few_items_without_a_disagreement_do_not_claim_certainty():
    kappa = fleiss(*counts("yy nn yy nn"))

    assert (kappa.value, kappa.high) == (1, 1)
    assert kappa.low < 0.3


def test_a_single_split_item_has_a_kappa_and_an_interval():
    kappa = fleiss(*counts("yn"))

    assert (kappa.value, kappa.low) == (-1, -1)
    assert 0 < kappa.high <= 1


@pytest.mark.parametrize("seed", range(10))
def test_alpha_equals_the_literal_coincidence_matrix(seed):
    random = np.random.default_rng(seed)
    answers = random.integers(1, 6, 60)
    yes = random.binomial(answers, random.random(60))
    coincidences = np.zeros((2, 2))
    for yeses, total in zip(yes, answers, strict=True):
        for first, second in itertools.permutations([1] * yeses + [0] * (total - yeses), 2):
            coincidences[first, second] += 1 / (total - 1)
    margins = coincidences.sum(axis=1)

    expected = 1 - (margins.sum() - 1) * coincidences[0, 1] / margins.prod()

    assert krippendorff(yes, answers) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("value", "band"),
    [(-0.2, "poor"), (0, "slight"), (0.21, "fair"), (0.604, "moderate"), (0.78, "substantial"), (1, "almost perfect")],
)
def test_the_band_follows_the_value_as_shown(value, band):
    assert Kappa(10, value).band == band


@pytest.mark.parametrize(("items", "answers", "kappa"), [(20, 2, 0.6), (20, 4, 0.78), (100, 3, 0.4), (1000, 4, 0.78)])
def test_the_interval_covers_the_true_kappa_about_95_times_in_100(items, answers, kappa):
    assert 0.93 <= coverage(items=items, answers=answers, tip_rate=0.38, kappa=kappa, trials=1500) <= 0.975
