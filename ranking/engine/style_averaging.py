"""The starter's recipe: priming, then cross-validation by song, whose adapters are averaged into one. Imports torch.

So one run gives both a model that has learnt from every song, and a score for each sentence from a model that has not
seen its song.
"""

import math
import random
from collections.abc import Iterable, Sequence
from copy import deepcopy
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
from ranking.engine.style_priming import PRIMING, prime
from ranking.engine.style_training import Recipe, apart, card_after, learn_labels
from workspace.errors import Refusal

FOLDS = 4
RUNS = 2  # for each fold
ADAPTING = Recipe(epochs=1, rate=3e-4, dropout=False)
# Added to the log-odds of fitness. The larger it is, the better a sentence must be before fitness decides its place.
LENIENCE = 3.0


def train_averaged(
    labelled: Sequence[Example],
    graded: Sequence[Example],
    unlabelled: Sequence[Example],
    out: Path,
    *,
    cache: Path,
    base: str = BERT_CHINESE,
    progress: Progress = quietly,
) -> np.ndarray:
    """Write a model folder to `out`, and return the out-of-fold outputs for `labelled`.

    The model-labelled `graded` prime the network and alone teach it fitness. Only the screen learns from `unlabelled`.
    """
    folds = _folds(labelled)
    # Every fold starts from the same priming, which therefore must know none of their songs.
    graded = [example for example in graded if _name(example) not in folds]
    card = card_after(Card(base, PRIMING.rank, outputs=OUTPUTS + bool(graded)), [*labelled, *graded])
    if len(folds) < FOLDS:
        raise Refusal("Cross-validation needs labels for at least %(count)s songs.", count=FOLDS)
    primed = Network(card)
    finer = prime(primed, graded, part(progress, 0, 0.6)) if graded else []
    outputs = np.zeros((len(labelled), card.outputs), dtype=np.float32)
    networks = []
    for fold in range(FOLDS):
        seen = [example for example in labelled if folds[_name(example)] != fold]
        share = part(progress, 0.6 + 0.35 * fold / FOLDS, 0.6 + 0.35 * (fold + 1) / FOLDS)
        network = averaged(
            adapted(primed, seen, finer, fold + FOLDS * run, part(share, run / RUNS, (run + 1) / RUNS))
            for run in range(RUNS)
        )
        unseen = [row for row, example in enumerate(labelled) if folds[_name(example)] == fold]
        outputs[unseen] = Runtime.of(network).pooled(model_inputs([labelled[row] for row in unseen]))[1]
        networks.append(network)
    averaged(networks).save(out)
    distil_screen(Runtime.open(out, cache), model_inputs(unlabelled or labelled), out, part(progress, 0.95, 1))
    return outputs


def adapted(
    primed: Network, labelled: Sequence[Example], graded: Sequence[Example], seed: int, progress: Progress
) -> Network:
    """A copy that has learnt people's taste, among half as many graded sentences lest it forget fitness."""
    network = deepcopy(primed)
    sample = random.Random(seed).sample(graded, min(len(graded), len(labelled) // 2))
    reminders = [example._replace(label=math.nan, criterion=None) for example in sample]
    learn_labels(network, [*labelled, *reminders], ADAPTING._replace(seed=seed), progress, apart)
    with torch.no_grad():
        network.trained()["head.bias"][FITNESS:] += LENIENCE
    return network


def averaged(networks: Iterable[Network]) -> Network:
    """The first network, given the mean of their weights. That works because they all had the same start."""
    first, *others = networks
    with torch.no_grad():
        for name, weight in first.trained().items():
            weight.copy_(torch.stack([network.trained()[name] for network in (first, *others)]).mean(0))
    return first


def _folds(examples: Sequence[Example]) -> dict[str, int]:
    names = sorted(set(map(_name, examples)))
    random.Random(0).shuffle(names)
    return {name: place % FOLDS for place, name in enumerate(names)}


def _name(example: Example) -> str:
    """Songs of one title stay together, as they may be one song by several singers."""
    return example.title or example.song
