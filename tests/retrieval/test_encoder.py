from types import SimpleNamespace

import numpy as np
import pytest

from corpus.encoder.folder import WEIGHTS, Card
from retrieval.engine.encoder import STARTER, SentenceEncoder, model_input

VECTORS = {"想家": [1, 0, 0], "好久没回去了": [0.8, 0.6, 0], "三角函数": [0.1, 0, 0.995]}


@pytest.fixture
def encoder():
    card = Card("any", outputs=3, settings={"impressions": ["想家"]})
    return SentenceEncoder(
        SimpleNamespace(card=card, pooled=lambda texts: (None, np.array([*map(VECTORS.get, texts)])))
    )


def test_a_query_is_drawn_towards_a_near_impression_and_a_sentence_is_not(encoder):
    assert encoder.queries(["好久没回去了"])[0] == pytest.approx([0.968, 0.253, 0], abs=1e-3)
    assert encoder.sentences(["好久没回去了"])[0] == pytest.approx([0.8, 0.6, 0])


def test_a_query_far_from_every_impression_is_left_alone(encoder):
    assert encoder.queries(["三角函数"])[0] == pytest.approx(VECTORS["三角函数"], abs=1e-3)


def test_chinese_is_simplified_and_japanese_is_not():
    assert [model_input(text) for text in ("時間過得真快", "時間が止まればいいのに")] == [
        "时间过得真快",
        "時間が止まればいいのに",
    ]


def test_the_starter_weights_fit_in_15_megabytes():
    assert (STARTER / WEIGHTS).stat().st_size < 15e6
