"""Trains the style model and its screen. Imports torch."""

from collections import Counter
from collections.abc import Sequence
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
from ranking.engine.screen_training import train_screen
from ranking.engine.style import model_input
from ranking.engine.style_examples import Example
from workspace.errors import Refusal

CRITERIA = 8
CRITERION_WEIGHT = 0.3
# With this many labels, retraining goes half of the way from the model that it starts from to the one that it fits.
HALFWAY = 300
KNOWN_LANGUAGE = 300  # labelled sentences, from which on the model may rank reviews in their language


class Recipe(NamedTuple):
    rank: int = 16
    layers: int | None = None
    epochs: int = 2
    rate: float = 4e-4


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
    if not examples:
        raise Refusal("There are no labelled sentences to learn from.")
    network = Network.load(start) if start else Network(Card(base, recipe.rank, recipe.layers, 1 + CRITERIA))
    before = {name: weight.detach().clone() for name, weight in network.trained().items()}
    _learn_labels(network, examples, recipe.rate / 2 if start else recipe.rate, recipe.epochs, part(progress, 0, 0.85))
    if start:
        with torch.no_grad():
            for name, weight in network.trained().items():
                weight.lerp_(before[name], HALFWAY / (HALFWAY + len(examples)))
    network.card = _card_after(network.card, examples)
    network.save(out)
    logits = Runtime.of(network).pooled([model_input(*example[:3]) for example in examples])[1][:, 0]
    train_screen([example.text for example in examples], logits, out, start)
    progress(1)


def _card_after(card: Card, examples: Sequence[Example]) -> Card:
    """The card of a network that has also learnt from these examples."""
    counts = Counter(language_of(example.text) for example in examples)
    known = card.settings.get("languages") or [counts.most_common(1)[0][0]]
    languages = {*known, *(language for language, count in counts.items() if count >= KNOWN_LANGUAGE)} - {""}
    songs = {*card.songs, *(example.song for example in examples)}
    return replace(card, settings={**card.settings, "languages": sorted(languages)}, songs=sorted(songs))


def _learn_labels(network: Network, examples: Sequence[Example], rate: float, epochs: int, progress: Progress) -> None:
    encodings = network.tokenizer.encode_batch_fast([model_input(*example[:3]) for example in examples])
    labels = np.array([example.label for example in examples], dtype=np.float32)
    weights = np.array([example.weight for example in examples], dtype=np.float32)
    criteria = np.array([(example.criterion or 0) - 1 for example in examples])

    def loss(rows: np.ndarray) -> Tensor:
        _, outputs = network.run(pad([encodings[row] for row in rows]))
        tip = functional.binary_cross_entropy_with_logits(outputs[:, 0], network.tensor(labels[rows]), reduction="none")
        why = functional.cross_entropy(
            outputs[:, 1:], network.tensor(criteria[rows]), ignore_index=-1, reduction="none"
        )
        return ((tip + 2 * CRITERION_WEIGHT * why) * network.tensor(weights[rows])).mean()

    fit(network, shuffled_batches([len(encoding) for encoding in encodings], 32, epochs), loss, rate, progress)
