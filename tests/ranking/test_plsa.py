import random

import numpy as np
import pytest

from ranking.engine.plsa import fit_topics

SEA = ["海浪", "沙滩", "灯塔", "海鸥"]
SCHOOL = ["教室", "黑板", "同桌", "操场"]


def test_it_finds_two_planted_topics_and_places_new_sentences_in_them():
    rng = random.Random(0)
    topics = fit_topics([[*rng.sample(words, 3), "的", "我们"] for words in [SEA] * 30 + [SCHOOL] * 10], 2)

    sea, school, unknown = topics.mixtures([["灯塔", "远方"], ["同桌", "黑板"], ["远方"]])

    assert sea.max() > 0.95
    assert school.max() > 0.95
    assert set(topics.names(9)[sea.argmax()]) == set(SEA)
    assert set(topics.names(9)[school.argmax()]) == set(SCHOOL)
    assert topics.shares[sea.argmax()] == pytest.approx(0.75, abs=0.01)
    assert unknown.tolist() == [0.5, 0.5]


@pytest.mark.parametrize("sentences", [[], [[]], [["的"]]])
def test_a_song_without_telling_words_has_even_nameless_topics(sentences):
    topics = fit_topics(sentences, 4)

    assert topics.names() == [[], [], [], []]
    assert topics.mixtures([["海浪"]]) == pytest.approx(np.full((1, 4), 0.25))
