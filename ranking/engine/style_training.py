"""Trains the style model and its screen. Imports torch."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from corpus.encoder.folder import Card
from corpus.encoder.hub import BERT_CHINESE
from corpus.encoder.network import Network
from corpus.encoder.runtime import Runtime
from corpus.encoder.tokens import pad
from corpus.encoder.training import Progress, fit, part, quietly, shuffled_batches
from corpus.text.language import language_of
from ranking.engine.screen_training import logits_of, train_screen
from ranking.engine.style import CRITERIA, JUDGES, OUTPUTS
from ranking.engine.style_examples import Example, model_inputs
from workspace.errors import Refusal

# With this many labels, retraining goes half of the way from the model that it starts from to the one that it fits.
HALFWAY = 300
KNOWN_LANGUAGE = 300  # labelled sentences, from which on the model may rank reviews in their language


class Recipe(NamedTuple):
    rank: int = 16
    layers: int | None = None
    epochs: int = 2
    batch: int = 32
    rate: float = 4e-4
    dropout: bool = True
    criterion_weight: float = 0.6  # per sentence of a batch, of which about half have a criterion
    seed: int = 0


DEFAULT_RECIPE = Recipe()


def train_style(
    examples: Sequence[Example],
    out: Path,
    *,
    start: Path | None = None,
    base: str = BERT_CHINESE,
    recipe: Recipe = DEFAULT_RECIPE,
    progress: Progress = quietly,
) -> None:
    """Write a model folder to `out`, going on gently from the model folder `start` if one is given."""
    card = card_after(Card.read(start) if start else Card(base, recipe.rank, recipe.layers, OUTPUTS), examples)
    network = Network.load(start) if start else Network(card)
    network.card = card
    before = {name: weight.detach().clone() for name, weight in network.trained().items()}
    learn_labels(network, examples, recipe._replace(rate=recipe.rate / 2) if start else recipe, part(progress, 0, 0.85))
    if start:
        with torch.no_grad():
            for name, weight in network.trained().items():
                weight.lerp_(before[name], HALFWAY / (HALFWAY + len(examples)))
    network.save(out)
    inputs = model_inputs(examples)
    train_screen(inputs, logits_of(Runtime.of(network), inputs, part(progress, 0.85, 1)), out, start)


def card_after(card: Card, examples: Sequence[Example]) -> Card:
    """The card of a network that has also learnt from these examples."""
    if not examples:
        raise Refusal("There are no labelled sentences to learn from.")
    counts = Counter(language_of(example.text) for example in examples)
    known = card.settings.get("languages") or [counts.most_common(1)[0][0]]
    languages = {*known, *(language for language, count in counts.items() if count >= KNOWN_LANGUAGE)} - {""}
    songs = {*card.songs, *(example.song for example in examples)}
    return replace(card, settings={**card.settings, "languages": sorted(languages)}, songs=sorted(songs))


def together(judges: Tensor, targets: Tensor) -> Tensor:
    """The loss of the chance of passing every judge, which is what sentences are ranked by, against the label."""
    log_chance, label = functional.logsigmoid(judges).sum(1), targets[:, 0]
    return -(label * log_chance + (1 - label) * torch.log(-torch.expm1(log_chance)))


def apart(judges: Tensor, targets: Tensor) -> Tensor:
    """The loss of one judge against the label, and of the other against the fitness, each where it is known."""
    targets = targets[:, : judges.shape[1]]
    losses = functional.binary_cross_entropy_with_logits(judges, targets.nan_to_num(), reduction="none")
    return (losses * ~targets.isnan()).sum(1)


def learn_labels(
    network: Network,
    examples: Sequence[Example],
    recipe: Recipe,
    progress: Progress,
    judged: Callable[[Tensor, Tensor], Tensor] = together,
) -> None:
    """Eq. 5's classifier, with soft labels, and the criterion as a second task."""
    encodings = network.tokenizer.encode_batch_fast(model_inputs(examples))
    targets = np.array([(example.label, example.fitness) for example in examples], dtype=np.float32)
    weights = np.array([example.weight for example in examples], dtype=np.float32)
    criteria = np.array([(example.criterion or 0) - 1 for example in examples])

    def loss(rows: np.ndarray) -> Tensor:
        outputs = network.run(pad([encodings[row] for row in rows]))[1]
        target, criterion, weight = (network.tensor(values[rows]) for values in (targets, criteria, weights))
        why = functional.cross_entropy(outputs[:, CRITERIA], criterion, ignore_index=-1, reduction="none")
        return ((judged(outputs[:, JUDGES], target) + recipe.criterion_weight * why) * weight).mean()

    steps = shuffled_batches([len(encoding) for encoding in encodings], recipe.batch, recipe.epochs, recipe.seed)
    fit(network, steps, loss, recipe.rate, progress, recipe.dropout)
