"""Sentences as bags of words, in the sparse form that TextRank, PLSA and the DPP kernel share."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

Words = Sequence[str]


class Bags(NamedTuple):
    """One entry for each distinct word of each sentence."""

    sentence: np.ndarray
    word: np.ndarray
    times: np.ndarray


def vocabulary_of(sentences: Sequence[Words]) -> dict[str, int]:
    distinct = dict.fromkeys(word for words in sentences for word in words)
    return {word: number for number, word in enumerate(distinct)}


def bags_of(sentences: Sequence[Words], vocabulary: Mapping[str, int]) -> Bags:
    """Words outside `vocabulary` are left out."""
    entries = [
        (row, vocabulary[word], times)
        for row, words in enumerate(sentences)
        for word, times in Counter(words).items()
        if word in vocabulary
    ]
    return Bags(*np.array(entries, dtype=np.intp).reshape(-1, 3).T)
