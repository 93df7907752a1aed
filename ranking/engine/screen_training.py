"""Teaches the screen to imitate the style model."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import save
from sklearn.linear_model import Ridge

from corpus.encoder.runtime import Runtime
from corpus.encoder.training import Progress, part
from ranking.engine.screen import WEIGHTS, Screen, features
from ranking.engine.style import read_outputs

ROUND = 35_000  # texts that the style model scores in each of the two rounds of distillation
PENALTY = 0.15
_CHUNK = 1024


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
        logits[start : start + _CHUNK] = read_outputs(model.pooled(inputs[start : start + _CHUNK])[1])[0]
        progress(min(1, (start + _CHUNK) / len(inputs)))
    return logits


def train_screen(texts: Sequence[str], logits: np.ndarray, out: Path, start: Path | None = None) -> None:
    """Write to the folder `out` a screen whose scores approach `logits`: the nearest one to `start`, if given."""
    rows = features(texts)
    weights = Screen(start).weights if start else np.zeros(rows.shape[1], dtype=np.float32)
    weights += Ridge(PENALTY, fit_intercept=False).fit(rows, logits - rows @ weights).coef_
    (out / WEIGHTS).write_bytes(save({"weights": weights.astype(np.float16)}))
