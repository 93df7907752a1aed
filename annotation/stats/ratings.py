"""Every agreement measure, from a table of who answered what."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotation.criteria import CRITERIA
from annotation.stats.kappa import Kappa, disagreeing_share, fleiss, krippendorff

# An answer's *code* is 0 for no, and YES plus its mask of criteria for yes.
YES = 256
# Far below the share of one answer among an item's, far above the rounding in a sum of a million shares.
_ROUNDING = 1e-6


def answer_code(is_tip: bool, criteria: int) -> int:
    return YES | criteria if is_tip else 0


@dataclass(frozen=True)
class Ratings:
    """Parallel arrays with one entry per answer. Items and annotators are numbered from 0."""

    item: np.ndarray
    annotator: np.ndarray
    code: np.ndarray
    items: int
    annotators: int

    @cached_property
    def answers(self) -> np.ndarray:
        """How many answers each item has."""
        return np.bincount(self.item, minlength=self.items)

    @cached_property
    def yeses(self) -> np.ndarray:
        return self._ticks(YES)

    def _ticks(self, bit: int) -> np.ndarray:
        item, code = self._yes_answers
        return np.bincount(item[code & bit > 0], minlength=self.items)

    @cached_property
    def _yes_answers(self) -> tuple[np.ndarray, np.ndarray]:
        said_yes = np.flatnonzero(self.code)
        return self.item[said_yes], self.code[said_yes]

    def kappa(self, items: np.ndarray | slice = slice(None)) -> Kappa:
        """Fleiss' kappa for Q1, over all items or those that an index picks."""
        return fleiss(self.yeses[items], self.answers[items])

    def alpha(self) -> float | None:
        return krippendorff(self.yeses, self.answers)

    def observed(self) -> float | None:
        """The mean share of an item's pairs of answers that agree on Q1."""
        rated = self.answers >= 2
        return 1 - float(disagreeing_share(self.yeses[rated], self.answers[rated]).mean()) if rated.any() else None

    def by_criterion(self) -> list[tuple[int, Kappa]]:
        """For each criterion, how often it was ticked and Fleiss' kappa for ticking it. A no ticks none."""
        ticks = (self._ticks(criterion.bit) for criterion in CRITERIA)
        return [(int(count.sum()), fleiss(count, self.answers)) for count in ticks]

    def by_annotator(self) -> tuple[np.ndarray, np.ndarray]:
        """Each annotator's count of answers, and of yeses."""
        counts = np.bincount(self.annotator * 2 + (self.code > 0), minlength=2 * self.annotators).reshape(-1, 2)
        return counts.sum(axis=1), counts[:, 1]

    def kappa_without_each(self) -> list[float | None]:
        """Fleiss' kappa with each annotator's answers left out in turn."""
        # Kappa is a function of three sums over items, and leaving someone out changes only their items' terms.
        whole = _terms(self.yeses, self.answers)
        changes = [_terms(self.yeses - said_yes, self.answers - 1) - whole for said_yes in (0, 1)]
        change_of_answer = self.item + self.items * (self.code > 0)
        items, shares, disagreeing = (
            term.sum() + np.bincount(self.annotator, change[change_of_answer], minlength=self.annotators)
            for term, change in zip(whole, np.hstack(changes), strict=True)
        )
        return [
            float(1 - split * count / (2 * share * (count - share))) if _ROUNDING < share < count - _ROUNDING else None
            for count, share, split in zip(items, shares, disagreeing, strict=True)
        ]

    def pairwise(self, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Cohen's kappa for Q1 between each two of `among` (NaN where undefined), and the items that they share."""
        size = len(among) + 1
        place = np.full(self.annotators, len(among))
        place[among] = np.arange(len(among))
        cell = place[self.annotator] * 2 + (self.code > 0)
        table = _pair_counts(self.item, cell, 2 * size).reshape(size, 2, size, 2)[:-1, :, :-1].swapaxes(1, 2)
        (no_no, no_yes), (yes_no, yes_yes) = np.moveaxis(table.astype(float), (2, 3), (0, 1))
        by_chance = (yes_yes + yes_no) * (yes_no + no_no) + (yes_yes + no_yes) * (no_yes + no_no)
        beyond_chance = 2 * (yes_yes * no_no - yes_no * no_yes)
        kappa = np.divide(beyond_chance, by_chance, out=np.full(by_chance.shape, np.nan), where=by_chance > 0)
        return kappa, table.sum(axis=(2, 3))

    def confusion(self) -> np.ndarray:
        """Pairs of yeses to one item where one ticked a criterion and the other a different one instead.

        Entry (a, b) counts pairs where one ticked a but not b, and the other b but not a.
        The diagonal counts pairs where both ticked it.
        """
        item, code = self._yes_answers
        pairs = _pair_counts(item, code - YES, YES).astype(float)
        ticked = (np.arange(YES)[:, None] >> np.arange(len(CRITERIA))) & 1
        instead_of = ticked[:, :, None] * (1 - ticked[:, None, :])
        confused = (np.tensordot(pairs, instead_of, axes=1) * instead_of.swapaxes(1, 2)).sum(axis=0)
        return (confused + np.diag((pairs @ ticked * ticked).sum(axis=0) / 2)).astype(int)


def _terms(yes: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """What each item adds to kappa's sums: one item, its share of yeses, its share of disagreeing pairs."""
    at_least_two = np.maximum(answers, 2)
    return (answers >= 2) * np.stack([np.ones(len(yes)), yes / at_least_two, disagreeing_share(yes, at_least_two)])


def _pair_counts(item: np.ndarray, value: np.ndarray, size: int) -> np.ndarray:
    """A symmetric table of how often each two values fall on one item."""
    item, value = np.divmod(np.sort(item * size + value), size)
    counts = np.zeros(size * size, dtype=np.int64)
    for first, second in _pairs(item):
        counts += np.bincount(value[first] * size + value[second], minlength=size * size)
    table = counts.reshape(size, size)
    return table + table.T


def _pairs(sorted_items: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The places of every two answers to one item: neighbours first, then those two apart, and so on."""
    padded = np.append(sorted_items, -1)
    first, gap = np.arange(len(sorted_items)), 1
    while (first := first[padded[first] == padded[first + gap]]).size:
        yield first, first + gap
        gap += 1
