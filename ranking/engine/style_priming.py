"""What the starter learns from a language model's labels, before it sees people's. Imports torch."""

import math
import random
from collections.abc import Sequence

from ranking.engine.style_examples import Example
from ranking.engine.style_training import Recipe

PRIMING = Recipe(rank=32, batch=64, rate=6e-4, dropout=False, criterion_weight=0.2)
LESSON = PRIMING._replace(epochs=1, rate=4e-4)
POOR_SHARE = 0.2  # sentences not worth a second reading, for each that had one
GARBLED_SHARE = 0.3  # of the sentences that were accepted


def among_real(written: Sequence[Example], graded: Sequence[Example]) -> list[Example]:
    """The written sentences and half as many real ones, lest the network learn only the writer's manner."""
    return [*written, *random.Random(0).sample(graded, min(len(graded), len(written) // 2))]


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
