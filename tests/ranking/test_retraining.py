import pytest

from annotation.verdicts import Label, import_verdicts
from corpus.encoder.folder import Card
from ranking import desk, retraining
from ranking.labels import team_labels
from ranking.models import Tip
from ranking.scheduling import rank_later
from tests import tiny_models
from tests.factories import make_sentence, make_song
from tests.ranking.fakes import LINES
from tests.ranking.looking import tip_of
from workspace import versions
from workspace.errors import Conflict, Refusal
from workspace.models import ModelVersion


@pytest.fixture
def tiny_starter(db, settings):
    settings.STARTERS = settings.STARTERS | {"style": tiny_models.style(), "segmenter": tiny_models.segmenter()}
    settings.COMPILED = tiny_models.compiled()


def labelled_song(title, singer="示例歌手", **details):
    song = make_song(title, singer, **details)
    texts = tiny_models.VIVID + tiny_models.DULL
    import_verdicts([Label(make_sentence(song, text), text in tiny_models.VIVID) for text in texts], None)
    return song


def test_labels_come_from_verdicts_and_from_decisions_that_say_something_about_style(song, curator):
    desk.decide(desk.edit(tip_of(LINES[0]), "夏天吹成了长信", curator), "approved", curator)
    for line, reason in zip(LINES[1:5], ["not_a_tip", "too_similar", "other", "unsuitable"], strict=True):
        desk.decide(tip_of(line), "rejected", curator, reason)
    import_verdicts([Label(tip_of(LINES[4]).sentence, True, 0b100), Label(tip_of(LINES[5]).sentence, None)], None)
    labelled_song("样例", is_sample=True)

    assert [(label.text, label.is_tip, label.criteria) for label in team_labels()] == [
        ("夏天吹成了长信", True, []),
        (LINES[1], False, []),
        (LINES[4], True, [3]),
    ]


def test_too_few_labels_get_a_clear_message_and_no_job(client_for):
    labelled_song("纸船")

    page = client_for("curator").post("/models/retrain/", follow=True).text

    assert "So far there are 8 tips and 8 others." in page
    assert "Retraining the style model" not in page


def test_songs_that_the_starter_trained_on_cannot_judge_a_candidate(tiny_starter, curator):
    for title in ["晚风", "晚風", "早安", "早安！"]:
        labelled_song(title, "小林")
    with pytest.raises(Refusal, match="neither model has trained on"):
        retraining.start_retraining(curator)

    new = labelled_song("纸船")

    assert list(retraining.split_labels(versions.current("style")).held_out) == [new]


def test_a_candidate_is_compared_on_unseen_songs_and_goes_live_only_when_promoted(tiny_starter, client_for, run_jobs):
    client = client_for("curator")
    songs = [labelled_song(f"第{number}首") for number in range(5)]
    rank_later([song.pk for song in songs], None)
    run_jobs("ranking.rank")
    approved = desk.decide(songs[0].tips.first(), "approved", client.person)

    retraining.start_retraining(client.person)
    with pytest.raises(Conflict):
        retraining.start_retraining(client.person)
    run_jobs("ranking.retrain")

    candidate = ModelVersion.objects.get(kind="style", number=1)
    held_out = {song for song in songs if song.pk in candidate.report["held_out_songs"]}
    trained_on = set(Card.read(versions.folder_of(candidate)).songs)
    assert len(held_out) == 1
    assert trained_on == {"晚风|小林", "早安|小林", *(retraining.key_of(song) for song in set(songs) - held_out)}
    assert candidate.report["former"]["precision"][4] == candidate.report["candidate"]["precision"][4] == 100
    assert versions.current("style").number == 0
    assert "Version 1 against Starter" in client.get("/models/").text

    def versions_on_the_desk():
        run_jobs("ranking.rank")
        return set(Tip.objects.values_list("state", "version__number"))

    client.post("/models/1/promote/")
    assert versions_on_the_desk() == {("approved", 0), ("proposed", 1)}
    assert [client.post("/models/1/roll-back/").status_code for _ in range(2)] == [302, 409]
    assert versions_on_the_desk() == {("approved", 0), ("proposed", 0)}
    assert Tip.objects.get(state="approved") == approved
