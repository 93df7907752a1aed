"""What is known about a sentence once it has been read and set among its song's other sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corpus.text.words import words
from ranking.engine.plsa import Topics, fit_topics
from ranking.engine.settings import Settings
from ranking.engine.textrank import repeats, textrank


class Line(NamedTuple):
    """A node of the song's graph."""

    text: str
    likes: int
    ready: bool = False


class Style(NamedTuple):
    """What the style model says of one sentence."""

    logit: float
    criterion: int


@dataclass(frozen=True)
class Candidate:
    text: str
    logit: float
    criterion: int
    content: float  # Eq. 3, which shrinks as the song grows
    typicality: float  # the same as a multiple of the average node's weight, which does not
    words: list[str]
    topics: list[float]
    ready: bool = False

    @property
    def style(self) -> float:
        """Eq. 5: the probability of being a tip."""
        return float(1 / (1 + np.exp(-self.logit)))


def weigh(
    lines: Sequence[Line], styles: Sequence[Style], chorus: Sequence[Line], settings: Settings
) -> tuple[list[Candidate], Topics]:
    """Give each of `lines` its content score and topics.

    `chorus` stands for the song's reviews as a whole. Topics are fitted on it alone, and it makes up most of the
    graph, so a sentence's figures hardly depend on which others were short-listed with it.
    """
    likes = {line.text: line.likes for line in (*chorus, *lines)}
    worded = {text: words(text) for text in likes}
    copies = repeats(list(likes.values()), settings.likes_base)
    content = dict(zip(likes, textrank(list(worded.values()), copies, settings.damping).tolist(), strict=True))
    topics = fit_topics([worded[line.text] for line in chorus], settings.topics)
    mixtures = topics.mixtures([worded[line.text] for line in lines]).round(4).tolist()
    nodes = float(copies.sum())
    candidates = [
        Candidate(text, logit, criterion, content[text], content[text] * nodes, worded[text], mixture, ready)
        for (text, _, ready), (logit, criterion), mixture in zip(lines, styles, mixtures, strict=True)
    ]
    return candidates, topics
