from ranking.engine.candidates import Style
from ranking.engine.evaluation import Judged, judged_pool, measure
from ranking.engine.pipeline import POOL, allowance
from ranking.engine.reviews import Sentence, prepared
from ranking.engine.selection import Selection
from ranking.engine.settings import Settings
from tests.ranking.fakes import CHATTER, LINES, FakeReader, logit_of


def rank(reader, texts, likes=None, ready=False, standing=(), **settings):
    reviews = prepared((key, text, likes and likes[key], ready) for key, text in enumerate(texts))
    return reader.pipeline(Settings(**settings), "夏天", "某人").rank(reviews, len(texts), standing)


def tips(reader, texts, **options):
    pool = rank(reader, texts, **options).pool
    return [pool[pick.index].text for pick in Selection(pool, Settings()).pick(10)]


def test_tips_are_cleaned_sentences_cut_from_reviews():
    assert tips(FakeReader(), [f"[大哭]@小明 今天天气一般。{LINES[0]}！", f"{LINES[1]}🌧"]) == LINES[:2]


def test_a_ready_sentence_is_neither_cut_nor_changed():
    reader = FakeReader()

    assert tips(reader, [f"{LINES[1]}。真的 好"], ready=True) == [f"{LINES[1]}。真的 好"]
    assert reader.segmenter.read == []


def test_a_repeated_sentence_is_scored_once_for_its_most_liked_review():
    reader = FakeReader()

    ranking = rank(reader, [LINES[0], "晚風把夏天吹成了一封長信！", f"嗯。{LINES[0]}"], likes=[1, 2, 70])

    assert ranking.sentences == [Sentence(2, LINES[0], 70)]
    assert reader.model.read == [LINES[0]]


def test_reviews_in_other_languages_are_counted_and_never_ranked():
    reader = FakeReader()
    texts = ["What a lovely tune", "So good to hear", "この曲が大好きです", "666", f"Hello again。{LINES[3]}"]

    ranking = rank(reader, texts)

    assert [review.language for review in ranking.unread] == ["latin", "latin", "ja"]
    assert reader.model.read == [LINES[3]]


def test_only_sentences_of_tip_length_are_ranked():
    assert tips(FakeReader(), LINES[:5], min_length=11, max_length=11) == [LINES[4]]


def test_the_cascade_finds_the_full_runs_tips_with_a_fraction_of_the_model_calls():
    quick, thorough = FakeReader(), FakeReader()
    texts = [*CHATTER, *(f"{chatter}。{line}" for chatter, line in zip(CHATTER, LINES, strict=False))]

    assert tips(quick, texts) == tips(thorough, texts, thorough=True) == LINES[:10]
    assert len(thorough.model.read) > 1000
    assert len(quick.model.read) == allowance(len(texts))
    assert len(quick.segmenter.read) < len(texts) / 2


def test_a_standing_sentence_joins_the_pool_however_poor_its_score():
    standing = Sentence(-1, "嗯", 0)

    ranking = rank(FakeReader(), CHATTER, standing=[standing])

    assert ranking.sentences[0] == standing
    assert len(ranking.pool) == POOL + 1


def test_a_song_with_nothing_usable_has_no_tips():
    assert tips(FakeReader(), ["[爱心]", "好"]) == tips(FakeReader(), []) == []


def test_evaluation_scores_the_very_pool_that_the_pipeline_makes():
    rows = [Judged(text, 3 * place, place != 1, [5 + place % 2] * (place != 1)) for place, text in enumerate(LINES)]
    ranking = rank(FakeReader(), LINES, [row.likes for row in rows], ready=True)

    song = judged_pool(rows, [Style(logit_of(row.text), 5) for row in rows], Settings(), {"zh"})
    figures = measure([song], Settings())

    assert {one.text: one.topics for one in song.pool} == {one.text: one.topics for one in ranking.pool}
    assert (figures.songs, figures.precision[:2], figures.precision[9], figures.repeating) == (1, [100, 50], 90, 0)
    assert round(figures.criterion) == 56
    assert measure([song], Settings(), fewest_tips=14).precision[0] is None
