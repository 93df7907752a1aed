import numpy as np
import pytest

from ranking.engine.dpp import RIDGE, GreedyDPP


@pytest.mark.parametrize("seed", range(30))
def test_gains_equal_brute_force_determinants_even_past_the_rank_of_the_kernel(seed):
    rng = np.random.default_rng(seed)
    features = rng.random((14, rng.choice([3, 8, 30]))) ** 3
    features /= np.linalg.norm(features, axis=1, keepdims=True)
    quality = rng.uniform(0.1, 3, 14)
    kernel = np.diag(quality) @ (features @ features.T + RIDGE * np.eye(14)) @ np.diag(quality)

    def log_det(items):
        return np.linalg.slogdet(kernel[np.ix_(items, items)]).logabsdet

    dpp = GreedyDPP(np.log(quality), features @ features.T)
    taken = []
    for _ in range(10):
        rest = [item for item in range(14) if item not in taken]
        expected = [log_det([*taken, item]) - log_det(taken) for item in rest]
        assert dpp.gains()[rest] == pytest.approx(expected, abs=1e-6)
        taken.append(rest[np.argmax(expected)])
        dpp.take(taken[-1])
