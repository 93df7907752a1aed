"""Whether two sentences say the same thing in the same words."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from corpus.text.cleaning import fingerprint
from corpus.text.language import UNSPACED

_UNIT = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")

_SHARED_PAIRS = 0.6
_SHARED_UNITS = 0.7


class _Wording(NamedTuple):
    folded: str
    units: frozenset[str]
    pairs: frozenset[tuple[str, str]]


@lru_cache(maxsize=2048)
def _wording(sentence: str) -> _Wording:
    units = [fingerprint(unit) for unit in _UNIT.findall(sentence)]
    return _Wording("".join(units), frozenset(units), frozenset(pairwise(units)))


def alike(first: str, second: str) -> bool:
    """Whether one sentence lies inside the other or is a near-copy of it, whatever the punctuation and script.

    A unit is a Chinese character or a word of a spaced script. A near-copy has most of the shorter sentence's pairs
    of neighbouring units (a few were changed), or most of the units of each (they were reordered or padded).
    """
    one, other = _wording(first), _wording(second)
    if not one.folded or not other.folded:
        return first == second
    if one.folded in other.folded or other.folded in one.folded:
        return True
    if len(one.units & other.units) >= _SHARED_UNITS * max(len(one.units), len(other.units)):
        return True
    return len(one.pairs & other.pairs) >= max(_SHARED_PAIRS * min(len(one.pairs), len(other.pairs)), 1)
