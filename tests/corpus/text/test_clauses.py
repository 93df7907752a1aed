import random

import pytest

from corpus.text.clauses import COMMA, NOTHING, STOP, Clause, Cut, clauses, cut_at_marks, join
from corpus.text.cleaning import clean, fingerprint


def shown(text):
    return "".join(text[start:end] + ("." if stop else "|") for start, end, stop in clauses(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("灯亮着，船没回 风停了。天亮了", "灯亮着|船没回|风停了.天亮了."),
        ("灯亮着！？船没回；风停了", "灯亮着.船没回.风停了."),
        ("灯亮着……船没回～风停了.天亮了", "灯亮着|船没回|风停了|天亮了."),
        ("灯亮着\n船没回，\n风停了", "灯亮着.船没回|风停了."),
        ("从3:20起用1.5倍速听了1,000遍", "从3:20起用1.5倍速听了1,000遍."),
        ("想起《再见，灯塔！》（现场，安可）了", "想起《再见，灯塔！》（现场，安可）了."),
        ("那句hold me now 太美", "那句hold me now|太美."),
        ("海风、汽水、旧单车", "海风、汽水、旧单车."),
        ("——灯亮着--", "灯亮着."),
        ("，。！ --", ""),
        ("", ""),
    ],
)
def test_clauses_run_between_marks_and_only_certain_ends_are_stops(text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ([COMMA, STOP], [Cut(0, 7, "灯亮着，船没回"), Cut(8, 11, "风停了")]),
        ([STOP, COMMA], [Cut(0, 3, "灯亮着"), Cut(4, 11, "船没回，风停了")]),
        ([NOTHING, NOTHING], [Cut(0, 11, "灯亮着船没回，风停了")]),
    ],
)
def test_marks_decide_the_open_gaps_but_never_erase_a_written_pause(marks, expected):
    text = "灯亮着 船没回,风停了。"
    assert join(text, clauses(text), marks) == expected


def test_a_space_beside_a_latin_word_stays_a_space():
    text = "这段 solo 太美"
    assert join(text, clauses(text), [NOTHING, NOTHING]) == [Cut(0, 10, text)]


def test_a_comma_can_go_where_the_writer_left_no_gap():
    assert join("灯亮着船没回", [Clause(0, 3, False), Clause(3, 6, True)], [COMMA]) == [Cut(0, 6, "灯亮着，船没回")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("“灯亮着，船没回。”", ["灯亮着，船没回"]),
        ("“灯亮着。船没回”", ["灯亮着", "船没回"]),
        ("外婆说：“灯亮着。”我就回家了", ["外婆说：“灯亮着”", "我就回家了"]),
        ("外婆说“灯亮着，”我就回家了", ["外婆说“灯亮着”，我就回家了"]),
        ("“灯塔”就是“家”", ["“灯塔”就是“家”"]),
        ("（灯亮着。）", ["灯亮着"]),
    ],
)
def test_cutting_leaves_no_stray_quotation_mark(text, expected):
    assert [cut.text for cut in cut_at_marks(text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mr. Gull sings, I cry. It’s 2.5 hours long!", ["Mr. Gull sings, I cry", "It’s 2.5 hours long"]),
        ("S.O.S on repeat... who else?", ["S.O.S on repeat", "who else"]),
        ("So am I. Play it again", ["So am I", "Play it again"]),
        ("灯台が見える、まだ遠い。波の音 好きです", ["灯台が見える、まだ遠い", "波の音", "好きです"]),
        ("등대가 아직 빛나요. 정말 좋아요", ["등대가 아직 빛나요", "정말 좋아요"]),
    ],
)
def test_other_languages_split_by_their_punctuation_alone(text, expected):
    assert [cut.text for cut in cut_at_marks(text)] == expected


def test_sentences_hold_the_reviewers_words_in_order_and_match_their_spans():
    rng = random.Random(0)
    for _ in range(3000):
        text = clean("".join(rng.choices('灯塔船风亮着aB12  ，,。.！…、：“”"《》（）-\n', k=rng.randrange(24))))
        found = clauses(text)
        cuts = join(text, found, [rng.choice([NOTHING, COMMA, STOP]) for clause in found if not clause.stop])
        assert fingerprint("".join(cut.text for cut in cuts)) == fingerprint(text), text
        assert all(fingerprint(text[cut.start : cut.end]) == fingerprint(cut.text) != "" for cut in cuts), text
