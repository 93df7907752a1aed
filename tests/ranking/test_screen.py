import random
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ranking.engine import screen_training
from ranking.engine.screen import Screen
from ranking.engine.screen_training import distil_screen, train_screen
from tests import tiny_models


@pytest.fixture(scope="module")
def screen():
    return Screen(tiny_models.style())


def test_the_screen_agrees_with_its_style_model(screen):
    assert screen.score(tiny_models.VIVID, "", "").min() > screen.score(tiny_models.DULL, "", "").max()


def test_the_screen_estimates_the_logits_of_texts_that_it_has_not_seen(tmp_path):
    chance = random.Random(0)
    texts = ["".join(chance.choices("月光晚风打卡点赞", k=chance.randint(5, 12))) for _ in range(4000)]
    logits = np.array([2 * ("月光" in text) - len(text) / 4 for text in texts], dtype=np.float32)
    train_screen(texts[:3500], logits[:3500], tmp_path)
    assert np.abs(Screen(tmp_path).score(texts[3500:], "", "") - logits[3500:]).mean() < logits.std() / 3


def test_the_second_round_of_distillation_goes_to_the_promising_texts(tmp_path, monkeypatch):
    chance, asked = random.Random(0), []
    texts = ["".join(chance.choices("月光晚风打卡点赞", k=8)) for _ in range(6000)]

    def pooled(inputs):
        asked.extend(inputs)
        return None, np.array([[text.count("月")] * 9 for text in inputs])

    monkeypatch.setattr(screen_training, "ROUND", 800)
    distil_screen(SimpleNamespace(pooled=pooled), texts, tmp_path, lambda share: None)
    first, second = np.reshape([text.count("月") for text in asked], (2, 800)).mean(1)
    assert first < 1.2 < 2 < second


@given(st.lists(st.text(st.characters(), max_size=60), max_size=6))
def test_any_text_gets_the_score_that_it_would_get_alone(screen, texts):
    np.testing.assert_allclose(
        screen.score(texts, "", ""), [screen.score([text], "", "")[0] for text in texts], atol=1e-4
    )


def test_a_long_list_keeps_its_order(screen):
    texts = [*tiny_models.VIVID, *tiny_models.DULL[:3]]
    np.testing.assert_allclose(screen.score(texts * 500, "", ""), np.tile(screen.score(texts, "", ""), 500), atol=1e-4)


def test_traditional_characters_score_as_simplified_ones_do(screen):
    assert screen.score(["願你被世界溫柔以待"], "", "") == screen.score(["愿你被世界温柔以待"], "", "")
