"""With real, tiny teachers and a real, tiny student."""

import random

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from corpus.encoder.runtime import Runtime
from retrieval.engine.encoder import SentenceEncoder
from retrieval.engine.encoder_training import Recipe, train_encoder
from retrieval.engine.training_impressions import Impression
from retrieval.engine.training_text import Sentence
from tests import tiny_models

# No query shares a character with the sentences that convey it.
SIGNS = {"感动": "纸巾眼泪湿哭", "远游": "火车行李票站", "念书": "老师黑板课桌"}
REWORDED = ["心酸", "出门", "上学"]


def conveying(query, count, seed):
    chance = random.Random(seed)
    return ["".join(chance.choices(SIGNS[query], k=chance.randint(5, 8))) for _ in range(count)]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    folder, base = tmp_path_factory.mktemp("encoder"), str(tiny_models.base())
    impressions = [
        Impression([query, reworded], written=conveying(query, 8, seed=1), real=conveying(query, 8, seed=2))
        for query, reworded in zip(SIGNS, REWORDED, strict=True)
    ]
    sentences = [Sentence(song, 0, "zh", text) for song, query in enumerate(SIGNS) for text in conveying(query, 50, 3)]
    sentences.append(Sentence(3, 0, "latin", "pass me a tissue"))
    recipe = Recipe(base, base, dimensions=8, rank=4, epochs=10, batch=16, rate=1e-2)
    train_encoder(impressions, sentences, folder, base=base, recipe=recipe)
    return SentenceEncoder(Runtime.open(folder, tiny_models.compiled()))


@pytest.mark.parametrize("queries", [list(SIGNS), REWORDED])
def test_a_query_finds_new_sentences_that_never_say_its_word(encoder, queries):
    sentences = [text for query in SIGNS for text in conveying(query, 5, seed=4)]
    best = np.argsort(-encoder.queries(queries) @ encoder.sentences(sentences).T)[:, :3]
    assert (best // 5).tolist() == [[0, 0, 0], [1, 1, 1], [2, 2, 2]]


def test_traditional_characters_give_the_same_unit_vector(encoder):
    traditional, simple = encoder.sentences(["紙巾濕眼淚", "纸巾湿眼泪"])
    assert traditional.tolist() == simple.tolist()
    assert np.linalg.norm(simple) == pytest.approx(1)


def test_no_text_gives_no_rows(encoder):
    assert encoder.sentences([]).shape == (0, 8)


def test_the_command_refuses_when_leaving_out_the_judged_sentences_leaves_too_few(tmp_path):
    (reviews := tmp_path / "reviews.txt").write_text("\n".join(conveying("感动", 300, seed=5)), encoding="utf-8")
    with pytest.raises(CommandError, match="at least 100 Chinese sentences"):
        call_command("train_encoder", tmp_path / "model", "--reviews", reviews, "--judged", reviews)
    assert not (tmp_path / "model").exists()
