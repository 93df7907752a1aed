"""The default search method: a multilingual sentence encoder, adapted to find impressions."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from corpus.encoder.runtime import Runtime
from corpus.text.cleaning import simplified
from corpus.text.language import language_of
from retrieval.engine.method import unit

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
STARTER = Path(__file__).parent.parent / "starter" / "encoder"

PULL = 1.5  # of a known impression on a query that plainly means it
SHARPNESS = 20.0
NEAR = 0.5  # the cosine at which it has half of that pull


def model_input(text: str) -> str:
    """Chinese in simplified characters, as the encoder was trained. Japanese keeps its own forms of them."""
    return text if language_of(text) == "ja" else simplified(text)


class SentenceEncoder:
    """A `Method`. Queries and sentences share one space, so a sentence also serves as a query for more like it."""

    floor = 0.35

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.dimensions = runtime.card.outputs

    def sentences(self, texts: Sequence[str]) -> np.ndarray:
        _, outputs = self.runtime.pooled([model_input(text) for text in texts])
        return unit(outputs)

    def queries(self, texts: Sequence[str]) -> np.ndarray:
        """A loose wording is drawn towards the impressions that the model was taught, if any of them is near."""
        vectors = self.sentences(texts)
        nearness = np.exp(SHARPNESS * (vectors @ self._known.T - NEAR))
        return unit(vectors + PULL * (nearness / (1 + nearness.sum(axis=1, keepdims=True))) @ self._known)

    @cached_property
    def _known(self) -> np.ndarray:
        return self.sentences(self.runtime.card.settings.get("impressions", []))
