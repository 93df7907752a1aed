"""How often the interval holds the true kappa, on teams whose true kappa is known."""

import numpy as np

from annotation.stats.kappa import fleiss


def coverage(*, items: int, answers: int, tip_rate: float, kappa: float, trials: int, seed: int = 0) -> float:
    """The share of simulated campaigns whose interval holds `kappa`, among those where kappa is defined.

    Each answer copies its item's truth with probability sqrt(kappa) and is otherwise drawn at the
    same tip rate, which makes the population's kappa exactly `kappa`.
    """
    random = np.random.default_rng(seed)
    copies = np.sqrt(kappa)
    truth = random.random((trials, items)) < tip_rate
    campaigns = random.binomial(answers, copies * truth + (1 - copies) * tip_rate)
    results = (fleiss(yes, np.full(items, answers)) for yes in campaigns)
    return float(np.mean([r.low <= kappa <= r.high for r in results if r.low is not None and r.high is not None]))
