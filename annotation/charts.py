"""Geometry for the charts. Horizontal places are percentages, so a chart fits any width and its text stays legible."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from annotation.agreement import Period
from annotation.campaigns import Progress
from annotation.criteria import CRITERIA, Criterion
from annotation.stats.summary import Annotator, Summary

# Kappa can reach -1, but anything below zero means the same thing. Lower values are drawn at the axis's end.
LOWEST_KAPPA = -0.2
TICKS = (0, 0.2, 0.4, 0.6, 0.8, 1)
SHADES = 5
_TOP, _BOTTOM = 26, 206


class Point(NamedTuple):
    """A period on the timeline: `edge` is its left edge. The heights are None where kappa is undefined."""

    period: Period
    edge: str
    x: str
    y: int | None
    low: int | None
    high: int | None


class Timeline(NamedTuple):
    points: list[Point]
    links: list[tuple[Point, Point]]
    ticks: list[tuple[float, int | None]]


class Cell(NamedTuple):
    """A square of a heat map, with a shade from 0 to SHADES."""

    value: float | None
    shade: int
    items: int = 0


class Segment(NamedTuple):
    name: str
    x: str
    width: str


def kappa_place(value: float) -> float:
    """From 0 at the axis's start to 1 at its end."""
    return (max(value, LOWEST_KAPPA) - LOWEST_KAPPA) / (1 - LOWEST_KAPPA)


def shade(value: float | None, most: float = 1) -> int:
    return min(math.ceil(SHADES * value / most), SHADES) if value and value > 0 else 0


def timeline(periods: Sequence[Period]) -> Timeline:
    def height(value: float | None) -> int | None:
        return None if value is None else round(_BOTTOM - kappa_place(value) * (_BOTTOM - _TOP))

    points = [
        Point(
            period,
            f"{at / len(periods):.2%}",
            f"{(at + 0.5) / len(periods):.2%}",
            *map(height, (period.kappa.value, period.kappa.low, period.kappa.high)),
        )
        for at, period in enumerate(periods)
    ]
    links = [(one, after) for one, after in pairwise(points) if one.y and after.y]
    return Timeline(points, links, [(tick, height(tick)) for tick in TICKS])


def pair_map(summary: Summary) -> list[tuple[Annotator, list[Cell | None]]]:
    """Cohen's kappa for each two annotators; None where they share no item."""
    cells = {}
    for pair in summary.pairs:
        cell = Cell(pair.kappa, shade(pair.kappa), pair.items)
        cells[pair.first.number, pair.second.number] = cells[pair.second.number, pair.first.number] = cell
    paired = {number for number, _ in cells}
    people = [one for one in summary.annotators if one.number in paired]
    return [(one, [cells.get((one.number, other.number)) for other in people]) for one in people]


def confusion_map(summary: Summary) -> list[tuple[Criterion, list[Cell]]]:
    """Confusions shaded against the commonest. The diagonal is agreement, and stays unshaded."""
    most = max(count for a, row in enumerate(summary.confusion) for b, count in enumerate(row) if a != b)
    return [
        (criterion, [Cell(count, 0 if a == b else shade(count, most)) for b, count in enumerate(row)])
        for a, (criterion, row) in enumerate(zip(CRITERIA, summary.confusion, strict=True))
    ]


def most_confused(summary: Summary, count: int = 3) -> list[tuple[Criterion, Criterion, int]]:
    pairs = [
        (one, other, summary.confusion[a][b]) for a, one in enumerate(CRITERIA) for b, other in enumerate(CRITERIA)
    ]
    confused = [pair for pair in pairs if pair[0].number < pair[1].number and pair[2]]
    return sorted(confused, key=lambda pair: -pair[2])[:count]


def progress_bar(progress: Progress) -> list[Segment]:
    resolved, waiting = (count / max(progress.total, 1) for count in (progress.resolved, progress.to_inspect))
    return [Segment("resolved", "0", f"{resolved:.2%}"), Segment("waiting", f"{resolved:.2%}", f"{waiting:.2%}")]
