from corpus.files.reviews import SongName
from retrieval.engine.training_text import Sentence, training_sentences

FIRST, SECOND = SongName("1", "晚风", "小林"), SongName("2", "早安", "小林")


def test_reviews_become_distinct_simplified_sentences_that_know_their_song_and_review():
    songs = {FIRST: ["那年夏天風很大。好听！後來我們都走遠了[大哭]"], SECOND: ["那年夏天，风很大"]}
    assert training_sentences(songs) == [
        Sentence(0, 0, "zh", "那年夏天风很大"),
        Sentence(0, 0, "zh", "后来我们都走远了"),
    ]


def test_a_long_run_of_clauses_is_cut_between_two_of_them():
    clauses = [f"第{number}次在回家的路上听见这首老歌" for number in "一二三"]
    found = training_sentences({FIRST: ["，".join(clauses)]})
    assert [sentence.text for sentence in found] == ["，".join(clauses[:2]), clauses[2]]


def test_a_review_that_holds_a_judged_sentence_in_any_form_is_left_out_whole():
    songs = {FIRST: ["今天又下雨了。我說，紙巾 不夠用了啊", "纸巾不够大也不够软"]}
    assert [sentence.text for sentence in training_sentences(songs, ["纸巾不够用了！"])] == ["纸巾不够大也不够软"]
