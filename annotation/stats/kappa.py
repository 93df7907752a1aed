"""Agreement on one yes-or-no question, from each item's count of answers and of yeses."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

Z_95 = 1.959964
# Imagined items that keep the interval honest when there are few items or no disagreements,
# as Agresti and Coull's do for a proportion.
IMAGINED_ITEMS = 2


class Undefined(StrEnum):
    """Why there is no kappa."""

    NO_ITEMS = "no_items"
    ALL_NO = "all_no"
    ALL_YES = "all_yes"


@dataclass(frozen=True)
class Kappa:
    """Fleiss' kappa and its 95% interval, over `items` items with two or more answers."""

    items: int
    value: float | None = None
    low: float | None = None
    high: float | None = None
    undefined: Undefined | None = None

    @property
    def band(self) -> str | None:
        """Landis and Koch's word for the value, as rounded for display."""
        if self.value is None:
            return None
        tops = {"poor": -0.01, "slight": 0.2, "fair": 0.4, "moderate": 0.6, "substantial": 0.8}
        return next((band for band, top in tops.items() if round(self.value, 2) <= top), "almost perfect")


def disagreeing_share(yes: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """The share of each item's pairs of answers that disagree."""
    return 2 * yes * (answers - yes) / (answers * (answers - 1))


def fleiss(yes: np.ndarray, answers: np.ndarray) -> Kappa:
    """Fleiss' kappa, allowing unequal numbers of answers. Items with fewer than two are left out.

    Observed agreement is the mean of each item's share of agreeing pairs; chance agreement is the sum of
    squares of the mean per-item category shares. With equal numbers, that is Fleiss' (1971) formula.
    """
    yes, answers, weight = _patterns(yes, answers)
    items = int(weight.sum())
    if not items:
        return Kappa(0, undefined=Undefined.NO_ITEMS)
    if not yes.any():
        return Kappa(items, undefined=Undefined.ALL_NO)
    if (yes == answers).all():
        return Kappa(items, undefined=Undefined.ALL_YES)
    value, _ = _estimate(yes, answers, weight)
    low, high = _interval(yes, answers, weight)
    return Kappa(items, value, min(low, value), max(high, value))


def krippendorff(yes: np.ndarray, answers: np.ndarray) -> float | None:
    """Krippendorff's alpha for nominal data, which weighs each answer equally where kappa weighs each item."""
    yes, answers, weight = _patterns(yes, answers)
    total, yeses = float(weight @ answers), float(weight @ yes)
    if yeses in (0, total):
        return None
    observed = float(weight @ (yes * (answers - yes) / (answers - 1)))
    return 1 - (total - 1) * observed / (yeses * (total - yeses))


def _patterns(yes: np.ndarray, answers: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each distinct (yeses, answers) with two or more answers, and how many items have it."""
    width = int(answers.max(initial=0)) + 1
    patterns, weight = np.unique((answers.astype(np.int64) * width + yes)[answers >= 2], return_counts=True)
    return patterns % width, patterns // width, weight


def _estimate(yes: np.ndarray, answers: np.ndarray, weight: np.ndarray) -> tuple[float, float]:
    """Kappa and its standard error over items, by the delta method (Gwet, 2008)."""
    items = weight.sum()
    share, disagreeing = yes / answers, disagreeing_share(yes, answers)
    rate, observed = weight @ share / items, weight @ disagreeing / items
    by_chance = 2 * rate * (1 - rate)
    influence = (observed - disagreeing) / by_chance + observed * 2 * (1 - 2 * rate) * (share - rate) / by_chance**2
    return float(1 - observed / by_chance), float(np.sqrt(weight @ influence**2 / items / max(items - 1, 1)))


def _interval(yes: np.ndarray, answers: np.ndarray, weight: np.ndarray) -> tuple[float, float]:
    """A normal interval on the arcsine scale, where kappa's spread depends least on its value."""
    usual = int(np.bincount(answers, weight).argmax())
    # Half of the imagined items are unanimous; the rest spread evenly over the ways to split.
    imagined = np.full(usual + 1, 0.5 / (usual - 1))
    imagined[[0, usual]] = 0.25
    centre, error = _estimate(
        np.concatenate([yes, np.arange(usual + 1)]),
        np.concatenate([answers, np.full(usual + 1, usual)]),
        np.concatenate([weight, IMAGINED_ITEMS * imagined]),
    )
    reach = Z_95 * error / np.sqrt(1 - centre**2)
    low, high = np.sin(np.clip(np.arcsin(centre) + np.array([-reach, reach]), -np.pi / 2, np.pi / 2))
    return float(low), float(high)
