from collections import Counter

import numpy as np
import pytest
import torch

from corpus.encoder.folder import WEIGHTS, Card
from corpus.text.likeness import alike
from ranking.engine import style_averaging, style_priming
from ranking.engine.screen import Screen
from ranking.engine.style import StyleModel, model_input, read_outputs
from ranking.engine.style_averaging import train_averaged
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


@pytest.mark.parametrize(
    ("text", "title", "singer", "read"),
    [
        ("小林把晚風唱活了", "夏夜晚风 (Live)", "小林#阿青", "【小林】把《晚风》唱活了"),
        ("Summer的风，一直吹", "summernight", "Lin", "《summer》的风，一直吹"),
        ("风很轻", "晚风", "", "风很轻"),
        ("a.*b(", ".*(", "[", "a.*b("),
    ],
)
def test_the_model_sees_where_a_sentence_echoes_the_title_or_the_singer(text, title, singer, read):
    assert model_input(text, title, singer) == read


def test_no_sentences_give_no_scores():
    assert [array.shape for array in score(tiny_models.style(), [])] == [(0,), (0,), (0, 32)]


def test_a_handful_of_contrary_labels_does_not_wreck_the_model(tmp_path):
    train_style(contrary(copies=1), tmp_path, start=tiny_models.style(), recipe=QUICK)
    assert prefers(tmp_path, VIVID, DULL)
    assert score(tmp_path, VIVID).logit.mean() < score(tiny_models.style(), VIVID).logit.mean()
    assert Card.read(tmp_path).songs == ["反调", "早安|小林", "晚风|小林"]


@pytest.mark.parametrize("step", [1, -1])
def test_many_labels_teach_the_model_and_its_screen_a_new_taste(tmp_path, step):
    liked, disliked = [tiny_models.OPENINGS, tiny_models.ENDINGS][::step]
    examples = [Example(text, "", "", "新歌", text in liked) for text in liked + disliked] * 100
    train_style(examples, tmp_path, start=tiny_models.style(), recipe=QUICK)
    assert prefers(tmp_path, liked, disliked)
    assert Screen(tmp_path).score(liked, "", "").mean() > Screen(tmp_path).score(disliked, "", "").mean()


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


def averaged(labelled, folder, graded=(), written=()):
    base = str(tiny_models.base())
    return train_averaged(labelled, graded, written, [], folder, cache=tiny_models.compiled(), base=base)


def test_each_song_is_scored_by_the_one_model_that_did_not_see_it_and_the_models_are_averaged(tmp_path, monkeypatch):
    titles = ["春", "夏", "秋", "冬"]
    examples = [Example(text, title, "", title, 1) for title in titles for text in VIVID[:2]]

    def learn(network, taught, *_):
        """Leaves a network that answers every sentence with the number of the song that it missed."""
        [missed] = set(titles) - {example.title for example in taught}
        torch.nn.init.zeros_(network.head.weight)
        torch.nn.init.constant_(network.head.bias, titles.index(missed))

    monkeypatch.setattr(style_averaging, "learn_labels", learn)
    outputs = averaged(examples, tmp_path)
    assert outputs[:, 0].tolist() == [0, 0, 1, 1, 2, 2, 3, 3]
    assert score(tmp_path, DULL[:1]).logit.tolist() == pytest.approx([1.5])


@pytest.mark.parametrize(
    ("tip", "fitness", "logit"), [(-60, [], -60), (2, [], 2), (60, [], 60), (0, [0], -np.log(3)), (60, [-2], -2)]
)
def test_a_sentence_has_the_odds_of_passing_every_judge_that_the_model_has(tip, fitness, logit):
    outputs = np.array([[tip, 0, 0, 1, 0, 0, 0, 0, 0, *fitness]], dtype=np.float32)
    assert [values.item() for values in read_outputs(outputs)] == pytest.approx([logit, 3])


@pytest.fixture(scope="module")
def two_judges(tmp_path_factory):
    """People call every vivid line a tip, and the grades call the first two of them unfit to publish."""
    folder = tmp_path_factory.mktemp("two-judges")
    labelled = [example._replace(title=title) for title in "春夏秋冬" for example in tiny_models.examples(copies=8)]
    graded = [
        example._replace(title="雨", song="雨", fitness=float(fit), accepted=fit)
        for example in tiny_models.examples(copies=40)
        for fit in [example.text not in VIVID[:2]]
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(style_averaging, "PRIMING", QUICK._replace(epochs=8, dropout=False))
        patch.setattr(style_averaging, "RUNS", 1)
        patch.setattr(style_averaging, "ADAPTING", QUICK._replace(epochs=1, rate=1e-3))
        averaged(labelled, folder, graded)
    return folder


def test_a_tip_that_is_unfit_to_publish_ranks_low_for_the_model_and_its_screen(two_judges):
    assert prefers(two_judges, VIVID[2:], VIVID[:2] + DULL)
    assert Screen(two_judges).score(VIVID[2:], "", "").min() > Screen(two_judges).score(VIVID[:2], "", "").max()


def test_a_teams_labels_can_overrule_either_judge(two_judges, tmp_path):
    liked, disliked = [VIVID[0], DULL[0]], VIVID[2:4]
    examples = [Example(text, "", "", "新歌", text in liked) for text in liked + disliked] * 400
    train_style(examples, tmp_path, start=two_judges, recipe=QUICK)
    assert prefers(tmp_path, liked, disliked)


def test_priming_leaves_out_the_songs_that_are_to_be_scored(tmp_path, monkeypatch):
    labelled = [Example(VIVID[0], title, "小林", title, 1) for title in "春夏秋冬"]
    graded = [Example(DULL[0], "春", "阿青", "春"), Example(DULL[1], "雨", "阿青", "雨")]
    written = [Example(DULL[2], "夏", "阿青", "夏"), Example(VIVID[1], "雪", "阿青", "雪")]
    taught = set()
    monkeypatch.setattr(style_averaging, "learn_labels", lambda _, some, *rest: taught.update(one.text for one in some))
    averaged(labelled, tmp_path, graded, written)
    assert taught == {VIVID[0], DULL[1], VIVID[1]}


def test_every_lesson_starts_from_the_priming_and_has_an_equal_part_in_the_average(tmp_path, monkeypatch):
    labelled = [Example(VIVID[0], title, "", title, 1) for title in "春夏秋冬"]
    graded = [Example(DULL[0], "雨", "", "雨"), Example(DULL[1], "雨", "", "雨", accepted=False)]
    marks = {(DULL[0], DULL[1]): 100, (DULL[1], DULL[0]): 30, (VIVID[1],): 3}

    def learn(network, taught, recipe, *_):
        """Adds each lesson's mark to every answer."""
        if recipe == style_priming.PRIMING:
            torch.nn.init.zeros_(network.head.weight)
            torch.nn.init.zeros_(network.head.bias)
        network.head.bias.data += marks.get(tuple(one.text for one in taught), 0)

    monkeypatch.setattr(style_averaging, "learn_labels", learn)
    outputs = averaged(labelled, tmp_path, graded, [Example(VIVID[1], "雪", "", "雪")])
    assert outputs[:, 1].tolist() == [100 + (0 + 30 + 3) / 3] * 4
    assert outputs[0, [0, 9]] == pytest.approx([111 * style_averaging.KEENNESS, 111 + style_averaging.LENIENCE], abs=1)


def test_the_finer_points_weigh_the_second_reading_and_garble_only_what_it_accepted():
    good, nearly, poor = (Example(text, "", "", "雨", 0.8, 5, fitness=0.6) for text in (*VIVID[:2], DULL[0]))
    finer = style_priming.finer_points(
        [good._replace(accepted=True), nearly._replace(accepted=False), *[poor] * 5] * 10
    )
    assert Counter((one.text, one.fitness) for one in finer[:-3]) == {
        (good.text, 0.8): 10,
        (nearly.text, 0.3): 10,
        (poor.text, 0.3): 4,
    }
    for one in finer[-3:]:
        assert one.text != good.text
        assert alike(one.text, good.text)
        assert (one.fitness, one.criterion, np.isnan(one.label)) == (0.1, None, True)
