import math
import random

import numpy as np
import pytest

from ranking.engine.textrank import repeats, textrank


def literal_textrank(sentences, copies, damping):
    """Eq. 1 to 3 on a graph that really holds every repeated node, solved exactly."""
    owners = [index for index, times in enumerate(copies) for _ in range(times)]
    edges = np.zeros((len(owners), len(owners)))
    for i, one in enumerate(sentences[owner] for owner in owners):
        for j, other in enumerate(sentences[owner] for owner in owners):
            if i != j:
                edges[i, j] = len(set(one) & set(other)) / (math.log(max(len(one), 2)) + math.log(max(len(other), 2)))
    flow = edges / np.where(edges.any(axis=0), edges.sum(axis=0), 1)
    weights = np.linalg.solve(np.eye(len(owners)) - damping * flow, np.full(len(owners), (1 - damping) / len(owners)))
    return np.bincount(owners, weights)


@pytest.mark.parametrize("seed", range(40))
def test_it_equals_the_literal_graph_of_repeated_nodes(seed):
    rng = random.Random(seed)
    vocabulary = [f"w{number}" for number in range(rng.choice([3, 20, 200]))]
    sentences = [rng.choices(vocabulary, k=rng.randint(0, 8)) for _ in range(rng.randint(1, 25))]
    copies = [rng.choice([1, 1, 1, 2, 4]) for _ in sentences]
    damping = rng.choice([0.0, 0.5, 0.85, 0.95])

    scores = textrank(sentences, np.array(copies, dtype=float), damping)

    assert scores == pytest.approx(literal_textrank(sentences, copies, damping), abs=1e-8)


def test_two_one_word_sentences_share_the_weight_and_a_loner_keeps_its_base():
    assert textrank([["雨"], ["雨"], ["风"]], np.ones(3), 0.85) == pytest.approx([1 / 3, 1 / 3, 0.05])


def test_a_song_without_sentences_has_no_scores():
    assert textrank([], np.ones(0), 0.85).tolist() == []


def test_a_sentence_gains_a_node_at_each_power_of_the_base():
    assert repeats([0, 1, 9, 10, 999, 1000], 10).tolist() == [1, 1, 1, 2, 3, 4]
    assert repeats([242, 243], 3).tolist() == [5, 6]
