"""A song's topics: PLSA (Hofmann, 1999) fitted by expectation-maximisation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ranking.engine.bags import Bags, Words, bags_of, vocabulary_of

FIT_ROUNDS = 30
MIXTURE_ROUNDS = 8
SMOOTHING = 0.01
# Frequent in every song's reviews, so they would name every topic. Single characters are left out as well.
_EMPTY_WORDS = """
and the you 一下 一个 一些 一句 一定 一样 一次 一点 一直 一种 一起 一首 不会 不好 不想 不是
不能 不要 不过 东西 为什么 也许 事情 什么 今天 他们 以为 但是 你们 其实 出来 别人 只是 只有 可以
可是 可能 听到 哈哈 哈哈哈 因为 大家 好像 如果 就是 居然 已经 应该 怎么 总是 感觉 我们 或者 或许
所以 时候 有些 有人 有点 没有 然后 现在 甚至 的话 看到 真的 知道 突然 而且 自己 虽然 觉得 起来
越来越 还会 还是 还有 还要 这个 这么 这是 这样 这种 这里 这首 那个 那么 那些 那样 那种 首歌
"""
EMPTY_WORDS = frozenset(_EMPTY_WORDS.split())


@dataclass(frozen=True)
class Topics:
    vocabulary: dict[str, int]
    word_given_topic: np.ndarray  # (words, topics); each column sums to 1
    shares: np.ndarray  # of the song's words, per topic

    def mixtures(self, sentences: Sequence[Words]) -> np.ndarray:
        """P(topic | sentence), the paper's feature vector f; even for a sentence with no known word."""
        bags = bags_of(sentences, self.vocabulary)
        mixtures = np.full((len(sentences), len(self.shares)), 1 / len(self.shares))
        for _ in range(MIXTURE_ROUNDS):
            expected = _expected_counts(bags, mixtures, self.word_given_topic)
            mixtures = _distribution(expected, bags.sentence, len(sentences), axis=1)
        return mixtures

    def names(self, count: int = 3) -> list[list[str]]:
        """For each topic, its most frequent words among those that belong to it more than to any other."""
        words = list(self.vocabulary)
        home = (self.word_given_topic * self.shares).argmax(axis=1)
        return [
            [words[word] for word in np.argsort(-column, kind="stable") if home[word] == topic][:count]
            for topic, column in enumerate(self.word_given_topic.T)
        ]


def fit_topics(sentences: Sequence[Words], count: int) -> Topics:
    telling = [[word for word in words if len(word) > 1 and word not in EMPTY_WORDS] for words in sentences]
    vocabulary = vocabulary_of(telling)
    bags = bags_of(telling, vocabulary)
    mixtures = np.full((len(sentences), count), 1 / count)
    word_given_topic = np.random.default_rng(0).uniform(0.5, 1.5, (len(vocabulary), count))
    for _ in range(FIT_ROUNDS):
        expected = _expected_counts(bags, mixtures, word_given_topic)
        mixtures = _distribution(expected, bags.sentence, len(sentences), axis=1)
        word_given_topic = _distribution(expected, bags.word, len(vocabulary), axis=0)
    totals = expected.sum(axis=0) + SMOOTHING
    return Topics(vocabulary, word_given_topic, totals / totals.sum())


def _expected_counts(bags: Bags, mixtures: np.ndarray, word_given_topic: np.ndarray) -> np.ndarray:
    """The E step: each word's occurrences in each sentence, shared out over the topics."""
    joint = mixtures[bags.sentence] * word_given_topic[bags.word]
    return joint * (bags.times / joint.sum(axis=1))[:, None]


def _distribution(expected: np.ndarray, group: np.ndarray, groups: int, axis: int) -> np.ndarray:
    """The M step: expected counts summed per sentence or per word, and scaled to probabilities along `axis`."""
    topics = expected.shape[1]
    cell = (group[:, None] * topics + np.arange(topics)).ravel()
    totals = np.bincount(cell, expected.ravel(), groups * topics).reshape(groups, topics) + SMOOTHING
    return totals / totals.sum(axis=axis, keepdims=True)
