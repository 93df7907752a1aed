import pytest

from annotation.signals import retirement_changed
from corpus.models import Review, Sentence
from corpus.signals import songs_changed
from ranking import desk
from retrieval.query import Query
from retrieval.sentence_search import find_sentences
from tests.factories import make_person, make_sentence, make_song
from tests.retrieval.fakes import RAIN, TEARS, texts_found
from workspace.errors import Refusal


def test_it_finds_the_sentence_that_never_says_the_word(sentences):
    found = texts_found("听哭了", top=3)
    assert found[0] == "我听哭了三次" and set(found) == set(TEARS)


def test_hiding_the_words_still_fills_the_list_whatever_their_script(sentences, index):
    make_sentence(make_song(), "又聽哭了")
    index()
    found = texts_found("听哭了", top=4, exclude_literal=True)
    assert set(found[:2]) == {"纸巾不够用了", "眼泪止不住"} and len(found) == 4


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("够", ["纸巾不够用了"]),
        ("止不", ["眼泪止不住"]),
        ("夠", ["纸巾不够用了"]),
        ("雨 窗", ["窗外下着雨"]),
        ("%", []),
    ],
)
def test_exact_text_finds_one_or_two_characters_in_the_middle_of_a_sentence(sentences, words, expected):
    assert texts_found(words, method="exact") == expected


def test_exact_text_puts_the_most_liked_first_and_needs_no_index(restart, db):
    song = make_song()
    for likes, text in [(1, "雨停了"), (50, "等雨停"), (7, "雨还在下")]:
        make_sentence(song, text, likes)
    assert texts_found("雨", method="exact") == ["等雨停", "雨还在下", "雨停了"]


@pytest.mark.parametrize("method", ["meaning", "exact"])
@pytest.mark.parametrize("narrowed", [{"title": "车站"}, {"title": "s1"}, {"singer": "小禾"}, {"genre": "rock"}])
def test_filters_keep_to_the_chosen_songs(sentences, index, method, narrowed):
    make_sentence(make_song(), "哭不出来")
    index()
    expected = TEARS if method == "meaning" else TEARS[:2]
    assert set(texts_found("不", method=method, **narrowed)) == set(expected)


def test_filters_combine(sentences):
    song = sentences["眼泪止不住"].song_id
    assert set(texts_found("雨", song=song, likes=10)) == {"眼泪止不住", "我听哭了三次"}
    assert texts_found("雨", song=song, genre="film") == []


def test_it_filters_by_tip_status_and_shows_it(sentences):
    curator = make_person("curator")
    desk.propose(sentences["眼泪止不住"], curator)
    tip = desk.decide(desk.propose(sentences["纸巾不够用了"], curator), "approved", curator)
    assert [result.tip for result in find_sentences(Query("哭", tip="approved")).results] == [tip]
    assert texts_found("哭", tip="proposed") == ["眼泪止不住"]
    assert texts_found("哭", tip="rejected") == []
    assert set(texts_found("哭", tip="none")) & set(TEARS) == {"我听哭了三次"}


def test_a_wording_that_is_a_tip_for_one_song_is_still_free_for_another(sentences, index):
    tip = desk.propose(sentences["眼泪止不住"], make_person("curator"))
    make_sentence(tip.song, "眼淚止不住！")
    elsewhere = make_sentence(make_song(), "眼泪止不住")
    index()
    [result] = find_sentences(Query("眼泪止不住", tip="none"), 1).results
    assert (result.sentence, result.folded) == (elsewhere, 0)


def test_copies_and_near_copies_fold_under_the_most_liked(sentences, index):
    liked = make_sentence(make_song(), "纸巾不够用了", likes=99)
    make_sentence(make_song(), "纸巾真的不够用了")
    index()
    first, second = find_sentences(Query("纸巾不够用了"), 2).results
    assert (first.sentence, first.folded) == (liked, 2)
    assert [copy.text for copy in first.copies] == ["纸巾不够用了", "纸巾真的不够用了"]
    assert second.sentence.text in TEARS[1:]


def test_hundreds_of_copies_do_not_crowd_out_the_rest(sentences, index):
    original = sentences["我听哭了三次"]
    fields = Sentence.objects.values("song_id", "review_id", "start", "end", "text", "fingerprint").get(pk=original.pk)
    Sentence.objects.bulk_create(Sentence(**fields) for _ in range(500))
    make_sentence(original.song, "占个楼")
    index()
    assert set(texts_found("听哭了", top=3)) == set(TEARS)


def test_more_like_this_leaves_out_the_sentence_itself(sentences):
    assert texts_found(like=sentences["伞忘在车上"], top=1) == ["窗外下着雨"]


def test_marks_rank_again_and_hide_what_does_not_fit(sentences):
    assert texts_found("哭雨", top=1)[0] in TEARS + RAIN
    for fitting, unfitting in [(RAIN, TEARS), (TEARS, RAIN)]:
        marks = {sentences[fitting[0]].pk: True, sentences[unfitting[0]].pk: False, 10**9: True}
        found = texts_found("哭雨", marks=marks)
        assert fitting[0] in found and unfitting[0] not in found
        assert texts_found("哭雨", marks=marks, exclude_marked=True, top=1)[0] in fitting[1:]


def test_a_query_with_nothing_close_says_so(sentences):
    assert find_sentences(Query("哭")).close
    far = find_sentences(Query("量子力学"), 3)
    assert (far.close, len(far.results), far.more) == (False, 3, True)


def test_an_empty_workspace_has_no_results(install_encoder):
    assert texts_found("哭") == []


@pytest.mark.parametrize(("words", "top"), [(" ", 20), ("\0", 20), ("哭" * 201, 20), ("哭", 0), ("哭", 10_001)])
def test_a_search_past_the_limits_is_refused(db, words, top):
    with pytest.raises(Refusal):
        texts_found(words, top)


def test_new_likes_and_retired_or_deleted_sentences_show_at_once(sentences):
    assert texts_found("哭", likes=20) == ["我听哭了三次"]
    tissue, tears, crying = (sentences[text] for text in TEARS)
    Review.objects.filter(pk=tissue.review_id).update(likes=30)
    crying.review.delete()
    songs_changed.send(None, song_ids=[tissue.song_id], by=None)
    assert texts_found("哭", likes=20, top=1) == ["纸巾不够用了"]
    for retired in (True, False):
        Sentence.objects.filter(pk=tears.pk).update(is_retired=retired)
        retirement_changed.send(None, sentence_ids=[tears.pk], song_ids=[tears.song_id])
        found = texts_found("眼泪", top=1)
        assert found == (["纸巾不够用了"] if retired else ["眼泪止不住"])


def test_a_search_takes_the_same_few_queries_for_any_number_of_results(sentences, django_assert_num_queries):
    texts_found("哭")
    for top in (1, 8):
        with django_assert_num_queries(7):
            assert len(texts_found("雨", top)) == top
