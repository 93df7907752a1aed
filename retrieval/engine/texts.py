"""Exact text: every sentence in one array of characters, which is scanned in milliseconds for a query of any length.

A database's full-text index would miss Chinese words inside a sentence, and queries of one or two characters.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from corpus.text.cleaning import simplified
from corpus.text.language import UNSPACED

_END = "\0"
_BETWEEN_TERMS = re.compile(rf"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])")


class _Foldings(dict[int, str]):
    def __missing__(self, code: int) -> str:
        plain = simplified(unicodedata.normalize("NFKC", chr(code))).lower()
        self[code] = " " if plain.isspace() else plain if len(plain) == 1 else chr(code)
        return self[code]


_FOLDINGS = _Foldings()


def folded(text: str) -> str:
    """The text without differences of script, case and width. Each character is folded alone, to one character."""
    return text.translate(_FOLDINGS)


def terms_of(words: str) -> list[str]:
    """What to look for. A space parts terms in Chinese and Japanese, but belongs to the phrase in English."""
    return [term for term in _BETWEEN_TERMS.split(" ".join(folded(words).split())) if term]


def split_at(text: str, terms: Sequence[str]) -> list[str]:
    """The text in pieces, of which the second, fourth and so on are the terms as the text writes them."""
    found = re.finditer("|".join(map(re.escape, terms)), folded(text)) if terms else ()
    edges = [0, *(edge for match in found for edge in match.span()), len(text)]
    return [text[edges[piece] : edges[piece + 1]] for piece in range(len(edges) - 1)]


def _units(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-16-le"), "<u2")


@dataclass(frozen=True)
class Texts:
    """Folded texts, numbered from 0."""

    units: np.ndarray = field(default_factory=lambda: _units(""))
    ends: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Texts":
        units = _units(folded(_END.join([*texts, ""])))
        return cls(units, np.flatnonzero(units == ord(_END)))

    @classmethod
    def joined(cls, parts: Sequence["Texts"]) -> "Texts":
        starts = np.cumsum([0, *(len(part.units) for part in parts[:-1])])
        ends = [part.ends + start for part, start in zip(parts, starts, strict=True)]
        return cls(np.concatenate([part.units for part in parts]), np.concatenate(ends))

    def __getitem__(self, number: int) -> str:
        start = self.ends[number - 1] + 1 if number else 0
        return self.units[start : self.ends[number]].tobytes().decode("utf-16-le")

    def containing(self, term: str) -> np.ndarray:
        """For each text, whether it holds the term."""
        first, *rest = _units(term)
        places = np.flatnonzero(self.units == first)
        # No term holds the mark that ends each text, so a match stops before it could run off the array.
        for offset, unit in enumerate(rest, 1):
            places = places[self.units[places + offset] == unit]
        found = np.zeros(len(self.ends), bool)
        found[np.searchsorted(self.ends, places)] = True
        return found
