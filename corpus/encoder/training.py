"""The training loop that every model shares. Imports torch."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from transformers import get_linear_schedule_with_warmup

Step = TypeVar("Step")
Progress = Callable[[float], None]  # told the share that is done; may raise to cancel


def quietly(share: float) -> None:
    """The progress of a run that nobody watches."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """The progress of a stage that covers `start` to `end` of the whole."""
    return lambda share: progress(start + (end - start) * share)


def shuffled_batches(lengths: Sequence[int], size: int, epochs: int, seed: int = 0) -> list[np.ndarray]:
    """Row numbers for every step of a run. Rows of like length go together, so that little is padding."""
    random = np.random.default_rng(seed)
    batches = []
    for _ in range(epochs):
        order = np.argsort(np.asarray(lengths) * random.uniform(0.75, 1.25, len(lengths)))
        epoch = np.array_split(order, -(-len(order) // size))
        batches += [epoch[index] for index in random.permutation(len(epoch))]
    return batches


def fit(
    network: nn.Module,
    steps: Sequence[Step],
    loss: Callable[[Step], Tensor],
    rate: float,
    progress: Progress = quietly,
    dropout: bool = True,
) -> None:
    """One AdamW update for each step; the rate warms up over the first tenth, then falls to zero."""
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, lr=rate, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, len(steps) // 10, len(steps))
    network.train(dropout)
    for done, step in enumerate(steps, 1):
        loss(step).backward()
        nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        progress(done / len(steps))
    network.eval()
