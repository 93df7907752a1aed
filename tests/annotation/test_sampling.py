import random
from collections import Counter

import pytest

from annotation import sampling
from annotation.campaigns import create_campaign
from annotation.sampling import Selection, draw, fill_campaign, fill_in_batches
from annotation.verdicts import Label, import_verdicts
from corpus.models import Sentence
from tests.factories import make_person, make_sentence, make_song
from workspace.attempts import Attempt
from workspace.errors import Refusal
from workspace.models import Job

pytestmark = pytest.mark.django_db


@pytest.fixture
def campaign():
    return create_campaign("抽样", [make_person("annotator")], None)


def add_unlike(song, scores):
    """A sentence for each score, no two of them alike."""
    chance = random.Random(song.pk)
    texts = ("".join(chr(0x4E00 + chance.randrange(9000)) for _ in range(8)) for _ in scores)
    return [make_sentence(song, text, style_score=score) for text, score in zip(texts, scores, strict=True)]


def texts_of(picks):
    return {Sentence.objects.get(pk=pick.sentence_id).text for pick in picks}


def test_a_random_sample_is_spread_over_songs_however_large_one_is(campaign):
    for size in (60, 10, 10):
        add_unlike(make_song(), [None] * size)

    picks = draw(campaign, Selection("random", 12), seed=0)

    assert list(Counter(pick.song_id for pick in picks).values()) == [4, 4, 4]
    assert {pick.drawn for pick in picks} == {"random"}


def test_a_least_sure_sample_takes_the_scores_nearest_zero_beside_its_random_share(campaign):
    for _ in range(2):
        add_unlike(make_song(), [0.1, -0.1] * 5 + [4, -4] * 20)

    picks = draw(campaign, Selection("least_sure", 10, random_share=0.3), seed=0)

    scores = dict(Sentence.objects.values_list("pk", "style_score"))
    assert Counter(pick.drawn for pick in picks) == {"random": 3, "least_sure": 7}
    assert {abs(scores[pick.sentence_id]) for pick in picks if pick.drawn == "least_sure"} == {0.1}
    assert 4 in {abs(scores[pick.sentence_id]) for pick in picks if pick.drawn == "random"}


def test_one_puzzling_song_does_not_fill_a_least_sure_sample(campaign):
    puzzling = add_unlike(make_song(), [0.0] * 30)[0].song_id
    for _ in range(9):
        add_unlike(make_song(), [1.0] * 3)

    picks = draw(campaign, Selection("least_sure", 20, random_share=0), seed=0)

    assert Counter(pick.song_id for pick in picks)[puzzling] == 5


@pytest.mark.parametrize(("scores", "size"), [([None] * 9, 5), ([0.5] * 5, 5), ([0.5] * 5, 200)])
def test_a_least_sure_sample_that_had_nothing_to_choose_by_counts_as_random(campaign, scores, size):
    add_unlike(make_song(), scores)

    fill_campaign(campaign, Selection("least_sure", size), None)

    assert (campaign.is_least_sure, campaign.items.filter(drawn="random").count()) == (False, 5)


def test_a_sample_holds_no_near_duplicates_even_from_different_songs(campaign):
    for text in ["晚风把路灯吹得很轻", "晚風把路燈吹得很輕！", "今天晚风把路灯吹得很轻啊", "像冬天里刚晒过的被子"]:
        make_sentence(make_song(), text)

    texts = texts_of(draw(campaign, Selection("random", 10), seed=0))

    assert len(texts) == 2
    assert "像冬天里刚晒过的被子" in texts


def test_a_selection_keeps_to_its_genre_lengths_and_unjudged_real_sentences(campaign):
    rock, sample = make_song(genre="rock"), make_song(genre="rock", is_sample=True)
    for text in ["鼓点落在心口上", "好听", "这一句实在是太长太长太长太长了"]:
        make_sentence(rock, text)
    make_sentence(rock, "被停用的句子", is_retired=True)
    make_sentence(sample, "示例里的句子")
    make_sentence(make_song(genre="film"), "片尾曲响起来了")
    import_verdicts(
        [Label(make_sentence(rock, "已经有了裁定"), False), Label(make_sentence(rock, "还没有定论呢"), None)], None
    )

    picks = draw(campaign, Selection("all", genre="rock", shortest=5, longest=12))

    assert texts_of(picks) == {"鼓点落在心口上", "还没有定论呢"}


def test_a_selection_that_matches_nothing_is_refused(campaign):
    make_sentence(make_song())

    with pytest.raises(Refusal, match="No new sentence matches"):
        fill_campaign(campaign, Selection(genre="rock"), None)


def test_a_large_pool_is_drawn_by_a_job_that_can_run_twice(campaign, run_jobs, monkeypatch):
    monkeypatch.setattr(sampling, "REVIEWS_AT_ONCE", 5)
    add_unlike(make_song(), [0.5] * 20)

    job = fill_campaign(campaign, Selection(size=8), None)
    assert campaign.items.count() == 0
    run_jobs("annotation.fill")
    Job.objects.update(state=Job.State.RUNNING)
    job.refresh_from_db()
    fill_in_batches(Attempt(job), campaign, Selection(size=8), had=0)

    assert campaign.items.count() == 8
