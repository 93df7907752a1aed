"""A cheap stand-in for the style model, which picks the sentences that are worth its time.

It is linear in a text's hashed character n-grams and its length.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.sparse import csr_array, hstack

from ranking.engine.style import model_input

WEIGHTS = "screen.safetensors"
BUCKETS = 2**19
ORDER_WEIGHTS = (1.0, 0.7, 0.4)  # of n-grams of one, two and three characters; the rarer, the less they may weigh
LONGEST = 40  # texts beyond this many characters count as equally long
_CHUNK = 8192
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Screen:
    def __init__(self, folder: Path) -> None:
        self.weights = load_file(folder / WEIGHTS)["weights"].astype(np.float32)

    def score(self, texts: Sequence[str], title: str, singer: str) -> np.ndarray:
        """An estimate of the style logit for texts of one song."""
        return self.estimate([model_input(text, title, singer) for text in texts])

    def estimate(self, texts: Sequence[str]) -> np.ndarray:
        """The same for texts in the form that the style model reads."""
        scores = np.empty(len(texts), dtype=np.float32)
        for start in range(0, len(texts), _CHUNK):
            scores[start : start + _CHUNK] = features(texts[start : start + _CHUNK]) @ self.weights
        return scores


def features(texts: Sequence[str]) -> csr_array:
    """A row for each text: its n-grams' buckets, scaled so that long texts do not stand out, then its length."""
    orders, lengths = len(ORDER_WEIGHTS), np.array([len(text) for text in texts])
    # Separators around each text give its first and last words n-grams of their own, and keep neighbours out.
    gap = "\n" * (orders - 1)
    codes = np.frombuffer((gap + gap.join(texts) + gap).encode("utf-32-le", "replace"), dtype=np.uint32)
    count = len(codes) - len(gap)
    hashes = np.zeros(count, dtype=np.uint64)
    grams = np.empty((count, orders), dtype=np.int32)
    for order in range(orders):
        hashes = (hashes + codes[order : order + count]) * _MIXER
        hashes ^= hashes >> np.uint64(29)
        grams[:, order] = (hashes >> np.uint64(32)) % np.uint64(BUCKETS)
    sizes = (lengths + len(gap)) * orders
    values = np.tile(ORDER_WEIGHTS, count) / np.repeat(np.sqrt(sizes), sizes)
    bags = csr_array((values, grams.ravel(), np.cumulative_sum(sizes, include_initial=True)), (len(texts), BUCKETS))
    length = csr_array(0.3 * np.eye(LONGEST + 1))[np.minimum(lengths, LONGEST)]
    return hstack([bags, length], format="csr", dtype=np.float32)
