"""How a list of tips is scored: precision at k and Distinct-n, as in the paper's section 6."""

from collections.abc import Sequence

from ranking.engine.bags import Words

CUTOFFS = (1, 3, 5, 10)


def precision_at(is_tip: Sequence[bool], k: int) -> float:
    """The share of the first k places that hold a real tip. An empty place counts as wrong."""
    return sum(is_tip[:k]) / k


def distinct(tips: Sequence[Words], n: int) -> float:
    """Distinct word n-grams over all word n-grams. No n-gram runs from one tip into the next."""
    grams = [tuple(words[start : start + n]) for words in tips for start in range(len(words) - n + 1)]
    return len(set(grams)) / len(grams) if grams else 1.0
