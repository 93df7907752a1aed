"""The starter's recipe: cross-validation by song, whose adapters are then averaged into one. Imports torch.

So one run gives both a model that has learnt from every song, and a score for each sentence from a model that has not
seen its song.
"""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from corpus.encoder.folder import Card
from corpus.encoder.hub import BERT_CHINESE
from corpus.encoder.network import Network
from corpus.encoder.runtime import Runtime
from corpus.encoder.training import Progress, part, quietly
from ranking.engine.screen_training import distil_screen
from ranking.engine.style_examples import Example, model_inputs
from ranking.engine.style_training import OUTPUTS, Recipe, card_after, learn_labels
from workspace.errors import Refusal

FOLDS = 4
ONE_PASS = Recipe(epochs=1)


def train_averaged(
    labelled: Sequence[Example],
    graded: Sequence[Example],
    unlabelled: Sequence[Example],
    out: Path,
    *,
    cache: Path,
    base: str = BERT_CHINESE,
    recipe: Recipe = ONE_PASS,
    progress: Progress = quietly,
) -> np.ndarray:
    """Write a model folder to `out`, and return the out-of-fold outputs for `labelled`.

    People's labels count twice as much as the model-labelled `graded`. Only the screen learns from `unlabelled`.
    """
    card = card_after(Card(base, recipe.rank, recipe.layers, OUTPUTS), [*labelled, *graded])
    if len({_name(example) for example in labelled}) < FOLDS:
        raise Refusal("Cross-validation needs labels for at least %(count)s songs.", count=FOLDS)
    folds = _folds(graded) | _folds(labelled)
    outputs = np.zeros((len(labelled), OUTPUTS), dtype=np.float32)
    adapters = []
    for fold in range(FOLDS):
        # Adapters can be averaged because they all start from the same seed.
        network = Network(card)
        examples = [example for example in (*labelled, *labelled, *graded) if folds[_name(example)] != fold]
        learn_labels(network, examples, recipe, part(progress, 0.8 * fold / FOLDS, 0.8 * (fold + 1) / FOLDS))
        unseen = [row for row, example in enumerate(labelled) if folds[_name(example)] == fold]
        outputs[unseen] = Runtime.of(network).pooled(model_inputs([labelled[row] for row in unseen]))[1]
        adapters.append(network.trained())
    mean = {name: torch.stack([adapter[name] for adapter in adapters]).mean(0) for name in adapters[0]}
    network.load_state_dict(mean, strict=False)
    network.save(out)
    distil_screen(Runtime.open(out, cache), model_inputs(unlabelled or labelled), out, part(progress, 0.8, 1))
    return outputs


def _folds(examples: Sequence[Example]) -> dict[str, int]:
    names = sorted(set(map(_name, examples)))
    random.Random(0).shuffle(names)
    return {name: place % FOLDS for place, name in enumerate(names)}


def _name(example: Example) -> str:
    """Songs of one title stay together, as they may be one song by several singers."""
    return example.title or example.song
