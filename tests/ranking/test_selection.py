from dataclasses import replace

import numpy as np
import pytest

from corpus.text.words import words
from ranking.engine.candidates import Candidate
from ranking.engine.selection import MIX, Selection, log_quality, similarity
from ranking.engine.settings import Formula, Settings
from workspace.errors import Refusal


def candidate(text, logit, topics=(0.5, 0.5), typicality=1.0):
    return Candidate(text, logit, 5, typicality / 100, typicality, words(text), list(topics))


def picked(selection, count=10):
    return [selection.pool[pick.index].text for pick in selection.pick(count)]


def test_a_tip_inside_another_or_nearly_copying_it_is_never_picked():
    pool = [
        candidate("晚风把夏天吹成了一封长信", 10),
        candidate("夏天吹成了一封长信", 9),
        candidate("晚風把夏天吹成了一封長信呀", 8),
        candidate("鼓点像雨落在铁皮屋顶", 3),
    ]

    assert picked(Selection(pool, Settings())) == ["晚风把夏天吹成了一封长信", "鼓点像雨落在铁皮屋顶"]


def test_a_new_subject_beats_a_slightly_better_sentence_on_the_same_one():
    pool = [
        candidate("月亮陪着海浪慢慢睡去", 3, (1, 0)),
        candidate("海浪慢慢推着月亮回家", 2.9, (1, 0)),
        candidate("教室最后一排藏着青春", 2.8, (0, 1)),
    ]

    assert picked(Selection(pool, Settings()), 2) == [pool[0].text, pool[2].text]
    assert picked(Selection(pool, Settings(), replace(MIX, diverse=False)), 2) == [pool[0].text, pool[1].text]


def test_a_word_that_the_list_has_used_counts_against_a_pick():
    pool = [candidate("青春是一场大雨", 4), candidate("青春散在风里", 3.1), candidate("月亮挂在树上", 3)]
    pool[1:] = [replace(one, words=[*one.words[:1], *"甲乙丙丁戊己庚"]) for one in pool[1:]]

    assert picked(Selection(pool, Settings(), replace(MIX, echo=0)), 2)[1] == "青春散在风里"
    assert picked(Selection(pool, Settings()), 2)[1] == "月亮挂在树上"


def test_a_song_with_little_to_offer_gets_fewer_tips():
    pool = [candidate("鼓点像雨落在铁皮屋顶", 3), candidate("今天中午吃了面条", -4)]

    assert picked(Selection(pool, Settings())) == [pool[0].text]
    assert len(picked(Selection(pool, Settings(floor=0)))) == 2
    assert picked(Selection([], Settings())) == []


def test_a_ready_sentence_has_a_lower_floor_than_one_cut_from_a_review():
    pool = [candidate("鼓点像雨落在铁皮屋顶", 0), replace(candidate("月亮陪着海浪", -1), ready=True)]

    assert picked(Selection(pool, Settings())) == ["月亮陪着海浪"]


def test_a_barred_text_takes_its_near_copies_with_it():
    selection = Selection([candidate("晚风把夏天吹成了一封长信", 4), candidate("鼓点像雨落在铁皮屋顶", 3)], Settings())

    selection.bar("晚风把夏天吹成一封信")

    assert picked(selection) == ["鼓点像雨落在铁皮屋顶"]


def test_the_papers_kernel_is_equation_8():
    pool = [candidate("月亮陪着海浪", 0, (0.6, 0.8), 30), candidate("教室最后一排", np.log(3), (1, 0), 10)]
    settings = Settings(formula=Formula.PAPER)

    assert np.exp(log_quality(pool, settings, MIX)) == pytest.approx([0.3 + 0.8 * 0.5, 0.1 + 0.8 * 0.75])
    assert similarity(pool, settings, MIX) == pytest.approx(np.array([[1, 0.6], [0.6, 1]]))


def test_content_decides_between_sentences_of_equal_style():
    pool = [candidate("月亮陪着海浪", 3, typicality=0.5), candidate("教室最后一排", 3, typicality=2)]

    assert picked(Selection(pool, Settings()), 1) == ["教室最后一排"]


@pytest.mark.parametrize(
    "values", [{"damping": 1}, {"likes_base": 1}, {"alpha": float("nan")}, {"topics": 0}, {"min_length": 21}]
)
def test_settings_outside_their_limits_are_refused(values):
    with pytest.raises(Refusal):
        Settings(**values)
