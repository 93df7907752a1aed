import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrieval.engine.texts import Texts, folded, split_at, terms_of

LETTERS = "雨夜聽听aAＡİ ，😭😀%"


@given(st.lists(st.lists(st.text(LETTERS, max_size=6)), min_size=1), st.text(LETTERS, min_size=1, max_size=3))
def test_scanning_agrees_with_the_in_operator(batches, term):
    texts, flat = Texts.joined([Texts.of(batch) for batch in batches]), [text for batch in batches for text in batch]
    assert texts.containing(folded(term)).tolist() == [folded(term) in folded(text) for text in flat]
    assert [texts[number] for number in range(len(flat))] == [folded(text) for text in flat]


@pytest.mark.parametrize(
    ("words", "terms"),
    [("雨天　夜晚", ["雨天", "夜晚"]), (" Makes  me cry ", ["makes me cry"]), ("聽 Live", ["听", "live"]), ("  ", [])],
)
def test_a_space_parts_chinese_terms_but_not_an_english_phrase(words, terms):
    assert terms_of(words) == terms


def test_a_character_is_found_whatever_word_it_stands_in():
    assert Texts.of(["著名的歌", "乾坤"]).containing(*terms_of("著")).tolist() == [True, False]


def test_pieces_keep_the_writers_own_characters():
    assert split_at("İ聽哭了(LIVE)", ["听哭", "(live"]) == ["İ", "聽哭", "了", "(LIVE", ")"]
