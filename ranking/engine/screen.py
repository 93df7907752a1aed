"""A cheap stand-in for the style model, which picks the sentences that are worth its time.

It averages vectors of hashed character n-grams and passes the mean, with the text's length, through one hidden layer.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from ranking.engine.style import model_input

WEIGHTS = "screen.safetensors"
ORDERS = 3  # n-grams of one to three characters
LONGEST = 40  # texts beyond this many characters count as equally long
_CHUNK = 2048
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Screen:
    def __init__(self, folder: Path) -> None:
        self.weights = {name: array.astype(np.float32) for name, array in load_file(folder / WEIGHTS).items()}

    def score(self, texts: Sequence[str], title: str = "", singer: str = "") -> np.ndarray:
        """An estimate of the style logit for texts of one song."""
        return self.estimate([model_input(text, title, singer) for text in texts])

    def estimate(self, texts: Sequence[str]) -> np.ndarray:
        """The same for texts in the form that the style model reads."""
        scores = np.empty(len(texts), dtype=np.float32)
        for start in range(0, len(texts), _CHUNK):
            scores[start : start + _CHUNK] = self._estimate(texts[start : start + _CHUNK])
        return scores

    def _estimate(self, texts: Sequence[str]) -> np.ndarray:
        from scipy.sparse import csr_array

        weights = self.weights
        table = weights["grams.weight"]
        grams, starts, lengths = features(texts, len(table))
        counts = np.diff(starts, append=len(grams))
        shares = np.repeat(1 / counts, counts).astype(np.float32)
        means = csr_array((shares, grams, [*starts, len(grams)]), shape=(len(texts), len(table))) @ table
        hidden = np.maximum(means @ weights["hidden.weight"].T + weights["lengths.weight"][lengths], 0)
        return hidden @ weights["out.weight"][0] + weights["out.bias"]


def features(texts: Sequence[str], buckets: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The bucket of every n-gram in the texts, where each text's buckets start, and each text's capped length."""
    lengths = np.array([len(text) for text in texts])
    # Separators around each text give its first and last words n-grams of their own, and keep neighbours out.
    gap = "\n" * (ORDERS - 1)
    joined = gap + gap.join(texts) + gap
    codes = np.frombuffer(joined.encode("utf-32-le", "replace"), dtype=np.uint32).astype(np.uint64)
    count = len(codes) - len(gap)
    hashes = np.zeros(count, dtype=np.uint64)
    grams = np.empty((count, ORDERS), dtype=np.int64)
    for order in range(ORDERS):
        hashes = (hashes + codes[order : order + count]) * _MIXER
        hashes ^= hashes >> np.uint64(29)
        grams[:, order] = (hashes >> np.uint64(32)) % np.uint64(buckets)
    sizes = (lengths + len(gap)) * ORDERS
    return grams.ravel(), np.cumsum(sizes) - sizes, np.minimum(lengths, LONGEST)
