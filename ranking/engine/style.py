"""The style model (GenTMS section 4.2): how much a sentence reads like a tip, and by which criterion."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corpus.encoder.folder import Card
from corpus.encoder.runtime import Runtime
from corpus.encoder.tokens import plain

NAME_CHARACTERS = 40
# A network's outputs: the log-odds of being a tip, one for each criterion, and in some, of being fit to publish.
CRITERIA, FITNESS = slice(1, 9), 9
OUTPUTS = 9
JUDGES = slice(0, None, FITNESS)  # the first, and the last if it is there


class Styles(NamedTuple):
    logit: np.ndarray  # log-odds of being a tip
    criterion: np.ndarray  # the likeliest, 1 to 8
    vectors: np.ndarray  # of unit length


class StyleModel:
    def __init__(self, folder: Path, cache: Path, threads: int = 0) -> None:
        self.languages = frozenset(Card.read(folder).settings["languages"])
        self._source = folder, cache, threads

    @cached_property
    def runtime(self) -> Runtime:
        return Runtime.open(*self._source)

    def score(self, texts: Sequence[str], title: str, singer: str) -> Styles:
        """Score sentences of one song. A sentence's score does not depend on the others."""
        vectors, outputs = self.runtime.pooled([model_input(text, title, singer) for text in texts])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return Styles(*read_outputs(outputs), vectors)


def read_outputs(outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The log-odds of passing every judge, and the likeliest criteria.

    Among a song's best raw sentences nearly all look like tips, so the product lets fitness decide between them.
    """
    log_chance = -np.logaddexp(0, -outputs[:, JUDGES].astype(np.float64)).sum(axis=1)
    return log_chance - np.log(-np.expm1(log_chance)), outputs[:, CRITERIA].argmax(1) + 1


def model_input(text: str, title: str, singer: str) -> str:
    """The sentence, with whatever echoes the song's title in 《》 and its singer in 【】.

    That tells the model what a second segment with both names would, for half the tokens.
    """
    return _echoes(title, singer).sub(lambda echo: f"《{echo[0]}》" if echo[1] else f"【{echo[0]}】", plain(text))


@lru_cache(maxsize=64)
def _echoes(title: str, singer: str) -> re.Pattern[str]:
    return re.compile(f"({_parts(title)})|{_parts(singer)}")


def _parts(name: str) -> str:
    """A pattern for any part of a name that is long enough to be no accident, the longest first."""
    parts = {
        word[start:end]
        for word in re.findall(r"[^\W_]+", plain(name[:NAME_CHARACTERS]))
        for start, end in combinations(range(len(word) + 1), 2)
    }
    telling = sorted((part for part in parts if len(part) >= (4 if part.isascii() else 2)), key=len, reverse=True)
    return "|".join(telling) or "(?!)"
