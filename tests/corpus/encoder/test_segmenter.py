import copy
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.encoder.folder import Card
from corpus.encoder.segmenter import GAP, Segmenter, mark_chances
from corpus.encoder.segmenter_quality import measure
from corpus.encoder.segmenter_training import Recipe, as_a_reviewer_writes, train_segmenter
from corpus.files.reviews import SongName
from corpus.text.clauses import COMMA, NOTHING, STOP
from corpus.text.cleaning import clean, fingerprint
from tests import tiny_models
from workspace.errors import Refusal

TWO = ["每到晚上，我又想起你了", "那年夏天，我们都长大了"]


@pytest.fixture(scope="module")
def segmenter():
    return Segmenter(tiny_models.segmenter(), tiny_models.compiled())


@pytest.fixture(scope="module")
def by_rule(segmenter):
    """A segmenter whose network is never wrong about the tiny language, to test the code around the network."""
    ending, *gaps = map(segmenter.runtime.tokenizer.token_to_id, ["了", GAP])

    def infer(batch):
        gap, last = np.isin(batch.ids, gaps), batch.ids == ending
        stop = np.where(gap, np.roll(last, 1, axis=1), last & ~np.roll(gap, -1, axis=1))
        return None, 9 * np.eye(3)[np.where(stop, STOP, np.where(gap, COMMA, NOTHING))]

    exact = copy.copy(segmenter)
    exact.runtime = replace(segmenter.runtime, infer=infer)
    return exact


def texts(segmenter, review):
    return [cut.text for cut in segmenter.cut([review])[0]]


@pytest.mark.parametrize("gap", ["，", " ", ","])
def test_commas_and_spaces_become_what_they_stand_for(segmenter, gap):
    assert texts(segmenter, "，".join(TWO).replace("，", gap)) == TWO


def test_a_long_run_with_no_marks_is_cut_where_a_sentence_ends(by_rule):
    review = "在回家的路上我又想起你了下雨的时候窗外的花开了"
    assert texts(by_rule, review) == ["在回家的路上我又想起你了", "下雨的时候窗外的花开了"]


def test_traditional_characters_are_cut_alike_and_kept(by_rule):
    assert texts(by_rule, "聽見這首歌 我們都長大了 放學以後 窗外的花開了") == [
        "聽見這首歌，我們都長大了",
        "放學以後，窗外的花開了",
    ]


def test_a_review_longer_than_the_models_window_is_cut_to_its_end(by_rule):
    assert texts(by_rule, "，".join(TWO * 30)) == TWO * 30


@pytest.mark.parametrize("length", [1, 105, 106, 107, 126, 127, 192, 212, 213, 400])
def test_every_character_is_read_in_some_window(segmenter, length):
    [chances] = mark_chances(segmenter.runtime, ["风" * length])
    np.testing.assert_allclose(chances.sum(1), np.ones(length), atol=1e-5)


def test_the_model_is_not_loaded_where_nothing_is_open(tmp_path):
    cuts = Segmenter(tiny_models.segmenter(), tmp_path).cut(["天黑了。花开了！", "天黑了，花开了", "", "。。"])
    assert [[cut.text for cut in found] for found in cuts] == [["天黑了", "花开了"], ["天黑了，花开了"], [], []]
    assert list(tmp_path.iterdir()) == []


@given(st.lists(st.sampled_from([*tiny_models.ENDINGS, *"，。 |\n“”《》İ5", "love song", "𠮷", "[SEP]"]), max_size=60))
def test_sentences_are_spans_in_order_and_no_word_is_lost(segmenter, pieces):
    review = clean("".join(pieces))
    [cuts] = segmenter.cut([review])
    edges = [edge for cut in cuts for edge in (cut.start, cut.end)]
    assert edges == sorted(edges)
    assert [fingerprint(cut.text) for cut in cuts] == [fingerprint(review[cut.start : cut.end]) for cut in cuts]
    assert "".join(fingerprint(cut.text) for cut in cuts) == fingerprint(review)


def test_the_measures_count_inner_slots_only(by_rule):
    # Of the two inner stops the model finds the first; it also ends a sentence at the comma after 了.
    paragraph = "每到晚上，我又想起你了。那年夏天。我们都长大了，放学以后，天就慢慢黑了。"
    found = measure(by_rule, [paragraph])
    assert found == {
        "slots": 5,
        "stop_f1": 0.5,
        "stop_precision": 0.5,
        "stop_recall": 0.5,
        "accuracy": 0.6,
        "majority_accuracy": 0.6,
        "balanced_accuracy": pytest.approx((1 / 2 + 2 / 3 + 0) / 3),
    }


@given(st.integers())
def test_a_lesson_keeps_the_words_and_knows_where_the_marks_were(seed):
    text, marks = as_a_reviewer_writes([["天黑", "灯亮"], ["花开"]], random.Random(seed))

    def words(part):
        return part.replace(GAP, "")

    assert words(text) == "天黑灯亮花开"
    assert [(words(text[: at + 1]), mark) for at, mark in marks.items()] == [("天黑", COMMA), ("天黑灯亮", STOP)]


def test_training_reports_progress_and_records_the_songs_whose_reviews_it_used(tmp_path):
    shares = []
    recipe = Recipe(layers=1, rank=2, batch=8)
    songs = {SongName("1", "晚风", "小林"): ["每到晚上，我又想起你了。"], SongName("2", "早安", ""): ["没有 标点"]}
    base = str(tiny_models.base())
    train_segmenter(tiny_models.prose(9), songs, tmp_path, base=base, recipe=recipe, progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1
    assert (Card.read(tmp_path).songs, Card.read(tmp_path).layers) == (["晚风|小林"], 1)


def test_text_without_marks_teaches_nothing(tmp_path):
    with pytest.raises(Refusal, match="no punctuated text"):
        train_segmenter(["没有标点"], {}, tmp_path, base=str(tiny_models.base()))
