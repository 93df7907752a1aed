"""The content score: TextRank weighted by likes (the paper's section 4.1.1), without building the graph."""

from collections.abc import Sequence

import numpy as np

from ranking.engine.bags import Words, bags_of, vocabulary_of

TOLERANCE = 1e-10
ROUNDING = 1e-9


def repeats(likes: Sequence[int], base: int) -> np.ndarray:
    """How many nodes each sentence gets: `1 + floor(log_m(max(likes, 1)))`.

    The paper's `log_m(likes)` is undefined at 0 likes and below one node for most sentences.
    """
    powers = np.log(np.maximum(np.asarray(likes, dtype=float), 1)) / np.log(base)
    return 1 + np.floor(powers + ROUNDING)  # log(1000) / log(10) falls just short of 3


def textrank(sentences: Sequence[Words], copies: np.ndarray, damping: float) -> np.ndarray:
    """Eq. 1 to 3 for a graph that holds `copies[i]` nodes of sentence i.

    An edge is `shared words / (log len_i + log len_j)`, so what a node receives is found by summing the
    senders per (word, length) and multiplying by a small length-by-length table: linear time, not quadratic.
    Departure: a one-word sentence counts as two words long, since Eq. 1 divides by zero for a pair of them.
    """
    count = len(sentences)
    vocabulary = vocabulary_of(sentences)
    bags = bags_of(sentences, vocabulary)
    penalties, length = np.unique(np.log([max(len(words), 2) for words in sentences]), return_inverse=True)
    per_word = 1 / (penalties[:, None] + penalties)
    slot = bags.word * len(penalties) + length[bags.sentence]
    per_word_of_entry = per_word[length[bags.sentence]]
    self_edge = np.bincount(bags.sentence, minlength=count) * per_word[length, length]

    def received(sent: np.ndarray) -> np.ndarray:
        totals = np.bincount(slot, (copies * sent)[bags.sentence], len(vocabulary) * len(penalties))
        # Not a matrix product, whose threads make each of these small steps crawl on a busy machine.
        spread = np.einsum("ij,ij->i", totals.reshape(len(vocabulary), len(penalties))[bags.word], per_word_of_entry)
        return np.bincount(bags.sentence, spread, count) - self_edge * sent

    degree = received(np.ones(count))
    share = np.divide(1, degree, out=np.zeros(count), where=degree > ROUNDING)
    nodes = max(copies.sum(), 1)
    # Start at the final total (a node without edges ends at 1 - d), which is the part that converges slowest.
    weight = np.where(share > 0, 1, 1 - damping) / nodes
    while True:
        previous, weight = weight, (1 - damping) / nodes + damping * received(weight * share)
        if np.abs(weight - previous).sum() < TOLERANCE:
            return copies * weight
