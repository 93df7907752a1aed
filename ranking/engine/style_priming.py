"""What the starter learns from model-labelled sentences, before it sees people's labels. Imports torch."""

import math
import random
from collections.abc import Sequence

from corpus.encoder.network import Network
from corpus.encoder.training import Progress, part
from ranking.engine.style_examples import Example
from ranking.engine.style_training import Recipe, apart, learn_labels

PRIMING = Recipe(rank=32, batch=64, rate=6e-4, dropout=False, criterion_weight=0.2)
REFINING = PRIMING._replace(epochs=1, rate=4e-4)
POOR_SHARE = 0.2  # sentences not worth a second reading, for each that had one
GARBLED_SHARE = 0.3  # of the sentences that were accepted


def prime(network: Network, graded: Sequence[Example], progress: Progress) -> list[Example]:
    """Teach the grades, then their finer points. Returns the latter, to remind the network of later."""
    learn_labels(network, graded, PRIMING, part(progress, 0, 0.8), apart)
    if finer := finer_points(graded):
        learn_labels(network, finer, REFINING, part(progress, 0.8, 1), apart)
    return finer


def finer_points(graded: Sequence[Example]) -> list[Example]:
    """Examples that tell the best sentences from the nearly good. Half of their fitness is the second reading's."""
    chance = random.Random(0)
    reread = [example for example in graded if example.accepted is not None]
    poor = [example for example in graded if example.accepted is None]
    chosen = reread + chance.sample(poor, min(len(poor), math.ceil(POOR_SHARE * len(reread))))
    good = [example for example in reread if example.accepted]
    characters = "".join(example.text for example in good)
    garbled = [
        example._replace(text=garble(example.text, characters, chance), label=math.nan, criterion=None, fitness=0.1)
        for example in chance.sample(good, int(GARBLED_SHARE * len(good)))
    ]
    return [example._replace(fitness=(example.fitness + bool(example.accepted)) / 2) for example in chosen] + garbled


def garble(text: str, characters: str, chance: random.Random) -> str:
    """The text with one typo. BERT knows nothing of sound or shape, so any character will do for a homophone."""
    place, wrong = chance.randrange(len(text)), chance.choice(characters)
    return text[:place] + wrong + text[place + chance.choice((0, 1, 1, 1)) :]
