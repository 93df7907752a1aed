"""The style model (GenTMS section 4.2): how much a sentence reads like a tip, and by which criterion."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corpus.encoder.folder import Card
from corpus.encoder.runtime import Runtime
from corpus.encoder.tokens import Text, plain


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
        return Styles(outputs[:, 0], outputs[:, 1:].argmax(1) + 1, vectors)


def model_input(text: str, title: str, singer: str) -> Text:
    return plain(text)
