"""The starter's recipe: priming, then cross-validation by song, whose adapters are averaged into one. Imports torch.

So one run gives both a model that has learnt from every song, and a score for each sentence from a model that has not
seen its song.
"""

import math
import random
from collections.abc import Mapping, Sequence
from copy import deepcopy
from itertools import chain, product
from pathlib import Path

import numpy as np
import torch

from corpus.encoder.folder import Card
from corpus.encoder.hub import BERT_CHINESE
from corpus.encoder.network import Network
from corpus.encoder.runtime import Runtime
from corpus.encoder.training import Progress, part, quietly
from ranking.engine.screen_training import distil_screen
from ranking.engine.style import FITNESS, OUTPUTS
from ranking.engine.style_examples import Example, model_inputs
from ranking.engine.style_priming import LESSON, PRIMING, among_real, finer_points
from ranking.engine.style_training import Recipe, apart, card_after, learn_labels
from workspace.errors import Refusal

FOLDS = 4
RUNS = 2  # for each fold and lesson
ADAPTING = Recipe(epochs=1, rate=3e-4, dropout=False)
# Where a model has both judges, taste decides among middling sentences and fitness among the best.
KEENNESS = 1.3  # multiplies the log-odds of taste, so that its chance nears 1 sooner
LENIENCE = 3.5  # is added to the log-odds of fitness, so that its chance starts near 1

Weights = Mapping[str, torch.Tensor]


def train_averaged(
    labelled: Sequence[Example],
    graded: Sequence[Example],
    written: Sequence[Example],
    unlabelled: Sequence[Example],
    out: Path,
    *,
    cache: Path,
    base: str = BERT_CHINESE,
    progress: Progress = quietly,
) -> np.ndarray:
    """Write a model folder to `out`, and return the out-of-fold outputs for `labelled`.

    The model-labelled `graded` prime the network and alone teach it fitness. The made-up `written` teach only taste.
    Only the screen learns from `unlabelled`.
    """
    folds = _folds(labelled)
    # Every fold starts from the same priming, which therefore must know none of their songs.
    graded, written = ([example for example in some if _name(example) not in folds] for some in (graded, written))
    card = card_after(Card(base, PRIMING.rank, outputs=OUTPUTS + bool(graded)), [*labelled, *graded, *written])
    if len(folds) < FOLDS:
        raise Refusal("Cross-validation needs labels for at least %(count)s songs.", count=FOLDS)
    network = taught(Network(card), graded, PRIMING, part(progress, 0, 0.35))
    finer = finer_points(graded)
    # No lesson alone makes a better judge of taste than none. But each leaves other errors, so their average does.
    branches: list[list[Example]] = [[], *filter(None, [finer, among_real(written, graded)])]
    adapters: list[list[Weights]] = [[] for _ in range(FOLDS)]
    for branch, lesson in enumerate(branches):
        share = _nth(part(progress, 0.35, 0.95), branch, len(branches))
        start = taught(network, lesson, LESSON._replace(seed=branch), part(share, 0, 0.25))
        for step, (run, fold) in enumerate(product(range(RUNS), range(FOLDS))):
            seen = [example for example in labelled if folds[_name(example)] != fold]
            seed = fold + FOLDS * (branch + len(branches) * run)
            copy = adapted(start, seen, finer, seed, _nth(part(share, 0.25, 1), step, RUNS * FOLDS))
            adapters[fold].append(copy.trained())
    outputs = np.zeros((len(labelled), card.outputs), dtype=np.float32)
    for fold in range(FOLDS):
        average_into(network, adapters[fold])
        unseen = [row for row, example in enumerate(labelled) if folds[_name(example)] == fold]
        outputs[unseen] = Runtime.of(network).pooled(model_inputs([labelled[row] for row in unseen]))[1]
    average_into(network, [*chain(*adapters)])
    network.save(out)
    distil_screen(Runtime.open(out, cache), model_inputs(unlabelled or labelled), out, part(progress, 0.95, 1))
    return outputs


def taught(start: Network, examples: Sequence[Example], recipe: Recipe, progress: Progress) -> Network:
    """A copy whose judges have each learnt from what the examples say to them."""
    network = deepcopy(start)
    if examples:
        learn_labels(network, examples, recipe, progress, apart)
    return network


def adapted(
    start: Network, labelled: Sequence[Example], graded: Sequence[Example], seed: int, progress: Progress
) -> Network:
    """A copy that has learnt people's taste, among half as many graded sentences lest it forget fitness."""
    sample = random.Random(seed).sample(graded, min(len(graded), len(labelled) // 2))
    reminders = [example._replace(label=math.nan, criterion=None) for example in sample]
    return taught(start, [*labelled, *reminders], ADAPTING._replace(seed=seed), progress)


def average_into(network: Network, adapters: Sequence[Weights]) -> None:
    """Give the network the mean of these weights. That works because they all had the same start."""
    with torch.no_grad():
        for name, weight in network.trained().items():
            weight.copy_(torch.stack([adapter[name] for adapter in adapters]).mean(0))
        if network.card.outputs > FITNESS:
            head = network.trained()
            head["head.weight"][0] *= KEENNESS
            head["head.bias"][0] *= KEENNESS
            head["head.bias"][FITNESS] += LENIENCE


def _nth(progress: Progress, place: int, count: int) -> Progress:
    return part(progress, place / count, (place + 1) / count)


def _folds(examples: Sequence[Example]) -> dict[str, int]:
    names = sorted(set(map(_name, examples)))
    random.Random(0).shuffle(names)
    return {name: place % FOLDS for place, name in enumerate(names)}


def _name(example: Example) -> str:
    """Songs of one title stay together, as they may be one song by several singers."""
    return example.title or example.song
