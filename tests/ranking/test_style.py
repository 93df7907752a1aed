import numpy as np
import pytest

from corpus.encoder.adapting import adapt
from corpus.encoder.folder import WEIGHTS, Card
from ranking.engine.screen import Screen
from ranking.engine.style import StyleModel
from ranking.engine.style_distilling import Distillation, distil_style
from ranking.engine.style_examples import Example
from ranking.engine.style_training import KNOWN_LANGUAGE, Recipe, card_after, train_style
from tests import tiny_models
from tests.tiny_models import DULL, VIVID
from workspace.errors import Refusal

QUICK = Recipe(rank=4, rate=1e-2)


def score(folder, texts):
    return StyleModel(folder, tiny_models.compiled()).score(texts, "晚风", "小林")


def prefers(folder, better, worse):
    return score(folder, better).logit.min() > score(folder, worse).logit.max()


def contrary(copies):
    return [example._replace(label=1 - example.label, song="反调") for example in tiny_models.examples(copies)]


def test_a_trained_model_scores_tips_higher_and_names_their_criterion():
    styles = score(tiny_models.style(), VIVID)
    assert prefers(tiny_models.style(), VIVID, DULL)
    assert styles.criterion.tolist() == [5] * len(VIVID)
    np.testing.assert_allclose(np.linalg.norm(styles.vectors, axis=1), 1, atol=1e-5)


def test_traditional_characters_score_as_simplified_ones_do():
    simplified, traditional = score(tiny_models.style(), ["晚风把思念吹成了月光", "晚風把思念吹成了月光"]).logit
    assert traditional == pytest.approx(simplified, abs=1e-4)


def test_no_sentences_give_no_scores():
    assert [array.shape for array in score(tiny_models.style(), [])] == [(0,), (0,), (0, 32)]


def test_a_handful_of_contrary_labels_does_not_wreck_the_model(tmp_path):
    train_style(contrary(copies=1), tmp_path, start=tiny_models.style(), recipe=QUICK)
    assert prefers(tmp_path, VIVID, DULL)
    assert score(tmp_path, VIVID).logit.mean() < score(tiny_models.style(), VIVID).logit.mean()
    assert Card.read(tmp_path).songs == ["反调", "早安|小林", "晚风|小林"]


def test_many_labels_change_the_models_mind(tmp_path):
    train_style(contrary(copies=150), tmp_path, start=tiny_models.style(), recipe=QUICK)
    assert prefers(tmp_path, DULL, VIVID)
    assert Screen(tmp_path).score(DULL).mean() > Screen(tmp_path).score(VIVID).mean()


def test_examples_of_no_weight_teach_nothing(tmp_path):
    ignored = [example._replace(weight=0) for example in contrary(copies=60)]
    train_style(tiny_models.examples(copies=30) + ignored, tmp_path, base=str(tiny_models.base()), recipe=QUICK)
    assert prefers(tmp_path, VIVID, DULL)


def test_a_language_is_known_only_after_enough_labels_in_it(tmp_path):
    card = Card.read(tiny_models.style())
    english = [Example("the night wind sings", "Wind", "Lin", "wind|lin", 1)] * KNOWN_LANGUAGE
    assert StyleModel(tiny_models.style(), tmp_path).languages == {"zh"}
    assert card_after(card, english[1:]).settings["languages"] == ["zh"]
    assert card_after(card, english).settings["languages"] == ["latin", "zh"]


def test_training_needs_examples(tmp_path):
    with pytest.raises(Refusal, match="no labelled sentences"):
        train_style([], tmp_path, start=tiny_models.style())


def test_a_cancelled_training_writes_nothing(tmp_path):
    with pytest.raises(ZeroDivisionError):
        train_style(tiny_models.examples(), tmp_path, start=tiny_models.style(), progress=lambda share: 1 / 0)
    assert not (tmp_path / WEIGHTS).exists()


def test_a_student_learns_from_adapted_teachers_and_needs_only_the_plain_base(tmp_path):
    base, adapted, out = str(tiny_models.base()), tmp_path / "adapted", tmp_path / "style"
    adapt(base, tiny_models.prose(5), adapted)
    unlabelled = [Example(text, "", "", "无名") for text in tiny_models.ENDINGS]
    recipe = Distillation(2, Recipe(rank=0, rate=5e-3), QUICK)
    distil_style(tiny_models.examples(20), unlabelled, out, teachers_base=str(adapted), base=base, recipe=recipe)
    assert prefers(out, VIVID, DULL)
    assert (Card.read(out).base, Card.read(out).songs) == (base, ["无名", "早安|小林", "晚风|小林"])
