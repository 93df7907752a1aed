"""All the figures for a set of answers, as the page, the API and the command give them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from annotation.criteria import CRITERIA, Criterion
from annotation.stats.kappa import Kappa
from annotation.stats.ratings import Ratings

# Pairs grow as the square of the annotators, and a larger heat map cannot be read.
MOST_COMPARED = 50


@dataclass(frozen=True)
class Annotator:
    """`number` is their place among the names that were summarised."""

    number: int
    name: str
    answers: int
    yes_rate: float
    kappa_without: float | None


@dataclass(frozen=True)
class Pair:
    first: Annotator
    second: Annotator
    items: int
    kappa: float | None


@dataclass(frozen=True)
class Summary:
    kappa: Kappa
    alpha: float | None
    observed: float | None
    answers: int
    criteria: list[tuple[Criterion, int, Kappa]]
    confusion: list[list[int]]
    annotators: list[Annotator]
    pairs: list[Pair]

    def change_without(self, annotator: Annotator) -> float | None:
        with_them, without = self.kappa.value, annotator.kappa_without
        return None if with_them is None or without is None else without - with_them

    def as_json(self) -> dict[str, Any]:
        return kappa_json(self.kappa) | {
            "alpha": self.alpha,
            "observed": self.observed,
            "answers": self.answers,
            "criteria": [
                {"number": criterion.number, "name": criterion.name, "ticks": ticks} | kappa_json(kappa)
                for criterion, ticks, kappa in self.criteria
            ],
            "confusion": self.confusion,
            "annotators": [
                {"name": one.name, "answers": one.answers, "yes_rate": one.yes_rate, "kappa_without": one.kappa_without}
                for one in self.annotators
            ],
            "pairs": [
                {"first": pair.first.name, "second": pair.second.name, "kappa": pair.kappa, "items": pair.items}
                for pair in self.pairs
            ],
        }


def kappa_json(kappa: Kappa) -> dict[str, Any]:
    return {
        "kappa": kappa.value,
        "low": kappa.low,
        "high": kappa.high,
        "items": kappa.items,
        "band": kappa.band,
        "undefined": kappa.undefined,
    }


def summarise(ratings: Ratings, names: Sequence[str]) -> Summary:
    """`names` has one entry for each annotator's number. Those without answers are left out."""
    answers, yeses = ratings.by_annotator()
    annotators = [
        Annotator(number, name, int(answers[number]), float(yeses[number] / answers[number]), without)
        for number, (name, without) in enumerate(zip(names, ratings.kappa_without_each(), strict=True))
        if answers[number]
    ]
    annotators.sort(key=lambda one: one.name)
    busiest = {one.number for one in sorted(annotators, key=lambda one: -one.answers)[:MOST_COMPARED]}
    compared = [one for one in annotators if one.number in busiest]
    kappas, shared = ratings.pairwise(np.array([one.number for one in compared], int))
    pairs = [
        Pair(compared[a], compared[b], int(shared[a, b]), None if np.isnan(kappas[a, b]) else float(kappas[a, b]))
        for a, b in np.argwhere(np.triu(shared, 1))
    ]
    criteria = [(criterion, *result) for criterion, result in zip(CRITERIA, ratings.by_criterion(), strict=True)]
    confusion = ratings.confusion().tolist()
    return Summary(
        ratings.kappa(), ratings.alpha(), ratings.observed(), len(ratings.code), criteria, confusion, annotators, pairs
    )
