"""Teaches the screen to imitate the style model. Imports torch."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from corpus.encoder.network import best_device, save_weights
from corpus.encoder.runtime import Runtime
from corpus.encoder.training import Progress, fit, part, shuffled_batches
from ranking.engine.screen import LONGEST, WEIGHTS, Screen, features

BUCKETS, WIDTH, HIDDEN = 2**17, 8, 64
ROUND = 35_000  # texts that the style model scores in each of the two rounds of distillation
_CHUNK = 1024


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


def distil_screen(model: Runtime, inputs: Sequence[str], out: Path, progress: Progress) -> None:
    """Learn from a random sample, then also from the best of the rest: the screen's order matters only at the top."""
    texts = random.Random(0).sample(inputs, len(inputs))
    first, rest = texts[:ROUND], texts[ROUND:]
    logits = logits_of(model, first, part(progress, 0, 0.5))
    train_screen(first, logits, out)
    if second := [rest[row] for row in np.argsort(-Screen(out).estimate(rest), kind="stable")[:ROUND]]:
        train_screen(first + second, np.concatenate([logits, logits_of(model, second, part(progress, 0.5, 1))]), out)


def logits_of(model: Runtime, inputs: Sequence[str], progress: Progress) -> np.ndarray:
    logits = np.empty(len(inputs), dtype=np.float32)
    for start in range(0, len(inputs), _CHUNK):
        logits[start : start + _CHUNK] = model.pooled(inputs[start : start + _CHUNK])[1][:, 0]
        progress(min(1, (start + _CHUNK) / len(inputs)))
    return logits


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
