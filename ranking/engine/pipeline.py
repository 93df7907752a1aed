"""GenTMS from a song's reviews to its weighed candidates. The `tips` command, the worker and `evaluate` all run this.

The two large models cost hundreds of times more than the screen, so the screen decides what they read: first which
reviews are worth cutting, then which sentences are worth scoring.
"""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ranking.engine.candidates import Candidate, Line, Style, weigh
from ranking.engine.junk import is_junk
from ranking.engine.plsa import Topics
from ranking.engine.reviews import Review, Sentence, chorus, eligible, lines_of, possible_sentences
from ranking.engine.settings import Settings

POOL = 200  # candidates kept for the DPP, and for replacing the tips that a curator rejects


def allowance(reviews: int) -> int:
    """How many sentences the style model reads. The more rivals, the further down the screen may put a winner."""
    return max(POOL, round(7 * math.sqrt(reviews)))


@dataclass(frozen=True)
class Ranking:
    sentences: list[Sentence]
    pool: list[Candidate]  # one for each sentence
    topics: Topics
    used: list[Review]  # the only reviews that bore on the result; the rest need not be read again
    unread: list[Review]  # left out, being in a language that the model does not know


@dataclass(frozen=True)
class Pipeline:
    """Its models are functions, so that a caller may load them late or remember their answers."""

    settings: Settings
    languages: Collection[str]
    screen: Callable[[Sequence[str]], np.ndarray]
    cut: Callable[[Sequence[Review]], list[Sentence]]
    style: Callable[[Sequence[Sentence]], list[Style]]

    def rank(self, reviews: Sequence[Review], size: int, standing: Sequence[Sentence] = ()) -> Ranking:
        """Rank a song that has `size` reviews in all.

        `standing` sentences, which people have already chosen, join the pool whatever the models think of them.
        """
        known = [review for review in reviews if review.language in self.languages]
        unread = [review for review in reviews if review.language and review.language not in self.languages]
        pool_size = max(POOL, 2 * self.settings.top)
        allowed = max(pool_size, allowance(size))
        promising = known if self.settings.thorough else self._promising(known, 2 * allowed)
        sentences = eligible(self.cut(promising), self.settings, self.languages, standing)
        if not self.settings.thorough:
            sentences = [sentences[index] for index in self._best_first([one.text for one in sentences])]
            del sentences[allowed:]
        scored = list(zip([*standing, *sentences], self.style([*standing, *sentences]), strict=True))
        best = sorted(scored[len(standing) :], key=lambda pair: (-pair[1].logit, pair[0].text))[:pool_size]
        kept = scored[: len(standing)] + best
        voices = chorus(known)
        lines = [Line(sentence.text, sentence.likes, sentence.ready) for sentence, _ in kept]
        pool, topics = weigh(lines, [style for _, style in kept], lines_of(voices), self.settings)
        return Ranking([sentence for sentence, _ in kept], pool, topics, promising + voices, unread)

    def _promising(self, reviews: Sequence[Review], count: int) -> list[Review]:
        """The reviews that hold the `count` best texts which cutting could yield.

        A line that thousands repeat takes one place, for the review likeliest to yield it and then the most liked.
        """
        holders: dict[str, tuple[bool, int, int]] = {}
        for index, review in enumerate(reviews):
            for text, certain in possible_sentences(review, self.settings):
                holder = (certain, review.likes, -index)
                if holders.setdefault(text, holder) < holder:
                    holders[text] = holder
        texts = list(holders)
        usable = (texts[index] for index in self._best_first(texts) if not is_junk(texts[index]))
        return [reviews[index] for index in sorted({-holders[text][2] for text in islice(usable, count)})]

    def _best_first(self, texts: Sequence[str]) -> list[int]:
        return np.argsort(-self.screen(texts), kind="stable").tolist()
