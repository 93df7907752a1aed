"""From weighed candidates to a short, diverse list of tips (the paper's section 4.2)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpus.text.likeness import alike
from ranking.engine.bags import bags_of, vocabulary_of
from ranking.engine.candidates import Candidate
from ranking.engine.dpp import GreedyDPP
from ranking.engine.settings import Formula, Settings


@dataclass(frozen=True)
class Mix:
    """The weights of the tuned formula, chosen by cross-validation. `evaluate` switches the parts off in turn."""

    content: float = 1.0
    content_scale: float = 0.1  # of log typicality, against alpha times the style logit
    topic_share: float = 0.15  # of the kernel; shared words are the rest
    sharpness: float = 1.0  # how much a point of score outweighs the log of novelty
    echo: float = 0.8  # what a pick loses if every word of it has been used already
    diverse: bool = True


MIX = Mix()


@dataclass(frozen=True)
class Pick:
    index: int
    score: float  # quality and the log of novelty together, so it never rises down the list
    novelty: float


def log_quality(pool: Sequence[Candidate], settings: Settings, mix: Mix) -> np.ndarray:
    """The log of the DPP's quality term. The paper's quality is Eq. 6, `content + alpha * style`.

    The tuned formula adds the same two scores as logs. Content then keeps its scale whatever the song's size,
    and the best sentences, whose probabilities all lie near 1, stay far enough apart to withstand diversity.
    """
    if settings.formula == Formula.PAPER:
        scores = [mix.content * one.content + settings.alpha * one.style for one in pool]
        return np.log(np.maximum(scores, 1e-12))
    content = mix.content * mix.content_scale * np.log([one.typicality for one in pool])
    return mix.sharpness / 2 * (content + settings.alpha * np.array([one.logit for one in pool]))


def similarity(pool: Sequence[Candidate], settings: Settings, mix: Mix) -> np.ndarray:
    """`F Fᵀ` in Eq. 8, with unit rows.

    The paper's F holds topics alone, whose rank runs out after as many picks as there are topics.
    The tuned formula sets each sentence's words beside its topics.
    """
    topics = _cosines(np.array([one.topics for one in pool]))
    if settings.formula == Formula.PAPER:
        return topics
    return mix.topic_share * topics + (1 - mix.topic_share) * _cosines(_word_counts(pool))


def _word_counts(pool: Sequence[Candidate]) -> np.ndarray:
    sentences = [one.words for one in pool]
    vocabulary = vocabulary_of(sentences)
    bags = bags_of(sentences, vocabulary)
    counts = np.zeros((len(pool), len(vocabulary)))
    counts[bags.sentence, bags.word] = bags.times
    return counts


def _cosines(features: np.ndarray) -> np.ndarray:
    unit = features / np.maximum(np.linalg.norm(features, axis=1, keepdims=True), 1e-12)
    return unit @ unit.T


class Selection:
    """A list of tips that grows a pick at a time, each diverse from all that were kept or picked before it.

    The tuned formula adds two things to Eq. 9. Near-copies are barred outright. And a pick pays for the share of its
    words that were used already, since a determinant hardly notices one word that runs through the whole list.
    """

    def __init__(self, pool: Sequence[Candidate], settings: Settings, mix: Mix = MIX) -> None:
        self.pool = pool
        self.barred: list[str] = []
        floors = [settings.ready_floor if one.ready else settings.floor for one in pool]
        self.open = np.array([one.style for one in pool]) >= floors
        self.bars_copies = mix.diverse and settings.formula == Formula.TUNED
        self.echo = mix.echo if self.bars_copies else 0
        counts = _word_counts(pool)
        self.lengths, self.unused_words = np.maximum(counts.sum(axis=1), 1), counts > 0
        kernel = similarity(pool, settings, mix) if pool and mix.diverse else np.eye(len(pool))
        self.dpp = GreedyDPP(log_quality(pool, settings, mix), kernel)

    def bar(self, text: str) -> None:
        """Never pick this text, nor one that lies inside it, holds it or nearly copies it."""
        self.barred.append(text)

    def drop(self, index: int) -> None:
        """Never pick this one candidate."""
        self.open[index] = False

    def keep(self, index: int) -> Pick:
        """Put a candidate on the list, whatever its score."""
        gain = float(self._gains()[index])
        pick = Pick(index, gain, min(float(np.exp(gain - 2 * self.dpp.log_quality[index])), 1.0))
        self.dpp.take(index)
        self.unused_words &= ~self.unused_words[index]
        self.drop(index)
        if self.bars_copies:
            self.bar(self.pool[index].text)
        return pick

    def pick(self, count: int) -> list[Pick]:
        """The next `count` tips by Eq. 9, or fewer where only filler is left."""
        picks: list[Pick] = []
        while len(picks) < count and self.open.any():
            best = int(np.where(self.open, self._gains(), -np.inf).argmax())
            if any(alike(self.pool[best].text, text) for text in self.barred):
                self.drop(best)
            else:
                picks.append(self.keep(best))
        return picks

    def _gains(self) -> np.ndarray:
        return self.dpp.gains() - self.echo * (1 - self.unused_words.sum(axis=1) / self.lengths)
