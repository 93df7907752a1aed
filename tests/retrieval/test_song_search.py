import numpy as np
import pytest

from retrieval import song_search
from retrieval.query import Query
from retrieval.song_search import rank_songs, shrunken_shares
from tests.factories import make_sentence, make_song
from tests.retrieval.fakes import TEARS


def song_with(title, tearful, others):
    song = make_song(title)
    for number in range(tearful + others):
        make_sentence(song, f"{title}{number}{'哭' if number < tearful else '号'}")
    return song


def test_the_best_song_comes_with_its_best_sentences(sentences):
    [ranked] = rank_songs(Query("听哭了")).results
    assert (ranked.song.title, ranked.fitting, ranked.sentences) == ("旧车站", 3, 3)
    assert ranked.evidence[0].sentence.text == "我听哭了三次"
    assert {result.sentence.text for result in ranked.evidence} == set(TEARS)


@pytest.mark.parametrize("method", ["meaning", "exact"])
def test_neither_many_reviews_nor_one_lucky_sentence_puts_a_song_first(index, monkeypatch, method):
    monkeypatch.setattr(song_search, "FITTING_SHARE", 0.5)
    popular, tearful, lucky = song_with("甲", 12, 108), song_with("乙", 8, 12), song_with("丙", 1, 0)
    index()
    found = rank_songs(Query("哭", method=method))
    assert [ranked.song for ranked in found.results] == [tearful, lucky, popular]
    assert [ranked.fitting for ranked in found.results] == [8, 1, 12]


def test_songs_with_the_same_share_as_all_score_the_same_at_any_size():
    assert shrunken_shares(np.array([1, 100, 10_000]), np.array([10, 1_000, 100_000])) == pytest.approx([0.1] * 3)


def test_filters_apply_and_nothing_close_is_said(sentences):
    found = rank_songs(Query("听哭了", genre="film"))
    assert ([ranked.song.title for ranked in found.results], found.close) == (["纸船"], False)
    assert rank_songs(Query("听哭了", genre="absolute")).results == []
