"""Teaches the screen to imitate the style model. Imports torch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from corpus.encoder.network import best_device, save_weights
from corpus.encoder.training import fit, shuffled_batches
from ranking.engine.screen import LONGEST, WEIGHTS, features

BUCKETS, WIDTH, HIDDEN = 2**17, 8, 64


class _Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.grams = nn.EmbeddingBag(BUCKETS, WIDTH)
        self.lengths = nn.Embedding(LONGEST + 1, HIDDEN)
        self.hidden = nn.Linear(WIDTH, HIDDEN, bias=False)
        self.out = nn.Linear(HIDDEN, 1)
        nn.init.normal_(self.grams.weight, std=0.01)
        nn.init.constant_(self.lengths.weight, 0.1)

    def forward(self, grams: Tensor, starts: Tensor, lengths: Tensor) -> Tensor:
        return self.out((self.hidden(self.grams(grams, starts)) + self.lengths(lengths)).relu())[:, 0]


def train_screen(texts: Sequence[str], logits: np.ndarray, out: Path, start: Path | None = None) -> None:
    """Write to the folder `out` a screen whose scores approach `logits`, going on gently from `start` if given."""
    torch.manual_seed(0)
    device = best_device()
    network = _Network().to(device)
    if start:
        network.load_state_dict(load_file(start / WEIGHTS))

    def loss(rows: np.ndarray) -> Tensor:
        inputs = [torch.from_numpy(array).to(device) for array in features([texts[row] for row in rows], BUCKETS)]
        return nn.functional.mse_loss(network(*inputs), torch.from_numpy(logits[rows]).to(device))

    size = min(512, len(texts) // 100 + 16)
    fit(network, shuffled_batches([1] * len(texts), size, epochs=2), loss, 2e-3 if start else 2e-2)
    save_weights(network.state_dict(), out / WEIGHTS)
