"""Fast greedy MAP inference for a determinantal point process (Chen, Zhang and Zhou, 2018)."""

import numpy as np

# Keeps determinants positive once the picks outnumber the kernel's rank, as the ninth does with eight topics.
RIDGE = 1e-6


class GreedyDPP:
    """Eq. 8 and 9: for `L = Diag(q) S Diag(q)`, adding item i raises log det by `log q_i² + log novelty_i`.

    `novelty` is the part of each item that the items taken so far do not span, from 1 down to 0.
    It comes from an incremental Cholesky factor, so a pick costs one matrix-vector product.
    """

    def __init__(self, log_quality: np.ndarray, similarity: np.ndarray) -> None:
        self.log_quality = log_quality
        self.similarity = similarity + RIDGE * np.eye(len(similarity))
        self.novelty = self.similarity.diagonal().copy()
        self.factor = np.empty((0, len(similarity)))

    def gains(self) -> np.ndarray:
        return 2 * self.log_quality + np.log(self.novelty)

    def take(self, item: int) -> None:
        row = (self.similarity[item] - self.factor[:, item] @ self.factor) / np.sqrt(self.novelty[item])
        self.factor = np.vstack([self.factor, row])
        self.novelty = np.maximum(self.novelty - row**2, RIDGE / 2)
