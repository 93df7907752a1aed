"""The default search method: a multilingual sentence encoder, adapted to find impressions."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from corpus.encoder.runtime import Runtime
from corpus.text.cleaning import simplified
from corpus.text.language import language_of
from retrieval.engine.method import unit

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
STARTER = Path(__file__).parent.parent / "starter" / "encoder"


def model_input(text: str) -> str:
    """Chinese in simplified characters, as the encoder was trained. Japanese keeps its own forms of them."""
    return text if language_of(text) == "ja" else simplified(text)


class SentenceEncoder:
    """A `Method`. Queries and sentences share one space, so a sentence's vector also finds more like it."""

    floor = 0.3

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.dimensions = runtime.card.outputs

    def sentences(self, texts: Sequence[str]) -> np.ndarray:
        _, outputs = self.runtime.pooled([model_input(text) for text in texts])
        return unit(outputs)

    queries = sentences
