"""Scoring the ranking against labelled songs, for `evaluate` and for comparing two models."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np

from corpus.text.likeness import alike
from ranking.engine.candidates import Candidate, Style
from ranking.engine.metrics import distinct, precision_at
from ranking.engine.pipeline import Pipeline
from ranking.engine.reviews import as_they_are, prepared
from ranking.engine.selection import MIX, Mix, Selection
from ranking.engine.settings import Settings

DEPTH = 10


class Judged(NamedTuple):
    text: str
    likes: int
    is_tip: bool
    criteria: Sequence[int]


class JudgedPool(NamedTuple):
    rows: Sequence[Judged]  # all of the song's
    judged: list[Judged]  # one for each candidate
    pool: list[Candidate]


@dataclass(frozen=True)
class Figures:
    """Percentages, each a mean over songs; None where no song has enough tips."""

    songs: int
    precision: list[float | None]  # at 1, 2, ... DEPTH
    error: float | None  # the standard error of the last precision
    distinct_1: float | None
    distinct_2: float | None
    repeating: float | None  # songs with a tip inside another, or nearly a copy of one
    ordered: float | None  # pairs of a tip and a non-tip of one song that style puts in the right order; steadier
    criterion: float | None  # of the real tips in the lists, those whose suggested criterion is right


def judged_pool(
    rows: Sequence[Judged], styles: Sequence[Style], settings: Settings, languages: Collection[str]
) -> JudgedPool:
    """What the pipeline makes of these rows as ready sentences, given the style model's word on each."""
    logits = {row.text: style.logit for row, style in zip(rows, styles, strict=True)}
    pipeline = Pipeline(
        settings,
        languages,
        # Every row is scored already, so the style model can stand in for its own screen.
        screen=lambda texts: np.array([logits[text] for text in texts]),
        cut=as_they_are,
        style=lambda sentences: [styles[sentence.key] for sentence in sentences],
    )
    ranking = pipeline.rank(prepared((key, row.text, row.likes, True) for key, row in enumerate(rows)), len(rows))
    return JudgedPool(rows, [rows[sentence.key] for sentence in ranking.sentences], ranking.pool)


def measure(songs: Sequence[JudgedPool], settings: Settings, mix: Mix = MIX, fewest_tips: int = DEPTH) -> Figures:
    """Precision at k counts the songs that have at least k tips to find, and at least `fewest_tips`."""
    precision: list[list[float]] = [[] for _ in range(DEPTH)]
    lists, criteria, ordered = [], [], []
    for rows, judged, pool in songs:
        tips = sum(row.is_tip for row in rows)
        if tips < fewest_tips:
            continue
        picked = [pick.index for pick in Selection(pool, settings, mix).pick(DEPTH)]
        for k in range(1, min(tips, DEPTH) + 1):
            precision[k - 1].append(precision_at([judged[index].is_tip for index in picked], k))
        lists.append([pool[index] for index in picked])
        criteria += [pool[index].criterion in judged[index].criteria for index in picked if judged[index].criteria]
        logits, is_tip = np.array([one.logit for one in pool]), np.array([row.is_tip for row in judged], dtype=bool)
        if is_tip.any() and not is_tip.all():
            ordered.append((logits[is_tip, None] > logits[~is_tip]).mean())
    deepest = precision[-1]
    return Figures(
        songs=len(lists),
        precision=[_percent(values) for values in precision],
        error=100 * stdev(deepest) / len(deepest) ** 0.5 if len(deepest) > 1 else None,
        distinct_1=_percent([distinct([tip.words for tip in tips], 1) for tips in lists if tips]),
        distinct_2=_percent([distinct([tip.words for tip in tips], 2) for tips in lists if tips]),
        repeating=_percent([any(alike(a.text, b.text) for a, b in combinations(tips, 2)) for tips in lists]),
        ordered=_percent(ordered),
        criterion=_percent(criteria),
    )


def _percent(values: Sequence[float]) -> float | None:
    return 100 * fmean(values) if values else None
