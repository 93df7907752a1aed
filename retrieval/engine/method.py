"""What every search method offers: one unit vector for a sentence, one for a query, and their dot product as score."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np


class Method(Protocol):
    dimensions: int
    floor: float  # when no sentence scores this much, nothing is close to the query

    def sentences(self, texts: Sequence[str]) -> np.ndarray:
        """A float32 row of unit length for each text, or of zeros where the method can read nothing in it."""

    def queries(self, texts: Sequence[str]) -> np.ndarray:
        """The same for queries."""


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scale the last axis to length one. Zeros stay zeros."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return (vectors / np.maximum(lengths, 1e-12)).astype(np.float32)
