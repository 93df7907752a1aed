import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from corpus.models import Sentence
from retrieval import indexing, methods, spaces, upkeep
from retrieval.models import Chunk
from retrieval.query import Query
from retrieval.sentence_search import find_sentences
from tests.factories import make_sentence, make_song
from tests.retrieval.fakes import TEARS, texts_found
from workspace import attempts, backups, versions
from workspace.errors import Refusal
from workspace.models import Job, ModelVersion


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(indexing, "SENTENCES_A_CHUNK", 2)


def finds_tears():
    return set(texts_found("哭", top=3)) == set(TEARS)


def one_job(kind=upkeep.INDEX):
    attempts.run(Job.objects.filter(kind=kind, state="queued").order_by("pk")[0].pk)


def test_search_says_when_it_is_not_ready_and_works_from_the_first_sentence(index):
    make_sentence(make_song(), "眼泪止不住")
    with pytest.raises(upkeep.NotReady):
        texts_found("哭")
    index()
    assert texts_found("哭") == ["眼泪止不住"]


def test_new_sentences_extend_the_index_that_is_loaded(sentences, index):
    loaded = spaces.current("meaning", 0).index
    make_sentence(make_song(), "哭成小花猫")
    assert find_sentences(Query("哭成小花猫")).unread == 1
    index()
    found = find_sentences(Query("哭成小花猫"))
    assert (found.results[0].sentence.text, found.unread) == ("哭成小花猫", 0)
    assert spaces.current("meaning", 0).index is loaded


def test_a_job_that_runs_out_of_time_hands_on_to_the_next(small_chunks, index, monkeypatch):
    clock = iter(range(0, 10_000, 20))
    monkeypatch.setattr(indexing, "monotonic", lambda: next(clock))
    for text in TEARS * 2:
        make_sentence(make_song(), text)
    index()
    assert Job.objects.filter(kind=upkeep.INDEX).count() == Chunk.objects.count() == 3
    assert finds_tears()


def test_a_second_worker_leaves_indexing_to_the_first(index):
    Job.objects.create(kind=upkeep.INDEX, key=upkeep.KEY, lane="background", state="running")
    make_sentence(make_song())
    one_job()
    assert not Chunk.objects.exists()


def test_search_stays_up_while_a_new_release_changes_the_encoder(
    small_chunks, sentences, install_encoder, restart, index, monkeypatch
):
    old = versions.live("meaning")
    install_encoder(1)
    restart()
    assert finds_tears()
    with monkeypatch.context() as slow:
        clock = iter(range(0, 10_000, 12))
        slow.setattr(indexing, "monotonic", lambda: next(clock))
        make_sentence(make_song(), "糖太甜了")
        one_job()
    assert versions.live("meaning") == old and upkeep.newest("meaning").chunks.count() == 1
    assert finds_tears() and texts_found("糖太甜了", top=1) == ["糖太甜了"]
    index()
    assert versions.live("meaning") != old and finds_tears()
    upkeep.index_later()
    index()
    assert ModelVersion.objects.filter(kind="meaning").count() == 1


def test_a_search_is_enough_to_start_on_a_new_encoder(sentences, install_encoder, index):
    install_encoder(1)
    assert finds_tears()
    index()
    assert versions.live("meaning").number == 2


def test_an_old_encoder_that_no_longer_loads_does_not_block_the_new(
    sentences, install_encoder, restart, index, monkeypatch
):
    def refuse_the_first(version, real=methods.for_sentences):
        if version.number == 1:
            raise Refusal("Too old.")
        return real(version)

    monkeypatch.setattr(methods, "for_sentences", refuse_the_first)
    install_encoder(1)
    restart()
    make_sentence(make_song(), "糖太甜了")
    index()
    assert texts_found("糖太甜了", top=1) == ["糖太甜了"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda chunks: chunks.filter(after=0).update(data=b"noise"),
        lambda chunks: chunks.filter(after=0).delete(),
        lambda chunks: chunks.delete(),
        lambda chunks: ModelVersion.objects.filter(kind="meaning").delete(),
    ],
    ids=["a damaged chunk", "a missing chunk", "no chunks", "no model version"],
)
def test_stored_vectors_are_computed_again_when_missing_or_damaged(small_chunks, sentences, index, damage):
    damage(Chunk.objects.all())
    with suppress(upkeep.NotReady):
        assert not finds_tears()
    index()
    assert finds_tears()


def test_the_cache_folder_can_be_deleted_at_any_time(sentences, settings, restart):
    assert finds_tears()
    shutil.rmtree(settings.CACHE)
    assert finds_tears()
    restart()
    assert finds_tears()


def test_a_rebuild_keeps_search_up(sentences, index):
    upkeep.request_rebuild(None)
    one_job(upkeep.REBUILD)
    assert finds_tears() and upkeep.status_of("meaning").successor.number == 2
    index()
    assert finds_tears() and versions.live("meaning").number == 2


def test_other_requests_use_the_old_index_while_one_loads_the_new(sentences, index, monkeypatch):
    old, meanwhile = spaces.current("meaning", 0), []

    def load(version, real=methods.for_queries):
        with ThreadPoolExecutor(1) as other:
            meanwhile.append(other.submit(spaces.current, "meaning", 0).result(timeout=5))
        return real(version)

    upkeep.request_rebuild(None)
    index()
    monkeypatch.setattr(methods, "for_queries", load)
    assert spaces.current("meaning", 0).version.number == 2 and meanwhile == [old]


def test_searching_does_not_restart_a_job_that_was_cancelled(sentences):
    make_sentence(make_song())
    Job.objects.filter(state="queued").update(state="cancelled")
    assert finds_tears()
    assert not Job.objects.filter(state="queued").exists()


@pytest.mark.django_db(transaction=True)
def test_a_running_process_follows_a_restored_backup(sentences, index, tmp_path):
    backups.back_up(tmp_path / "backup")
    later = make_sentence(make_song(), "哭成小花猫")
    index()
    assert texts_found("小花猫", method="exact") == texts_found("哭成小花猫", top=1) == ["哭成小花猫"]
    backups.restore(tmp_path / "backup", replace=True)
    make_sentence(make_song(), "星星很亮", pk=later.pk)
    index()
    assert texts_found("小花猫", method="exact") == []
    assert finds_tears() and texts_found("星星很亮", top=1) == ["星星很亮"]


def test_an_id_that_is_given_out_again_does_not_keep_its_old_vector(sentences, index):
    last = Sentence.objects.latest("pk")
    Sentence.objects.filter(pk=last.pk).delete()
    make_sentence(last.song, "星星很亮", pk=last.pk)
    index()
    assert texts_found("星星很亮", top=1) == ["星星很亮"]


@pytest.fixture
def enough_text(index, monkeypatch):
    """Two songs, each with words of its own."""
    monkeypatch.setattr(upkeep, "TRAIN_FROM_SENTENCES", 100)
    make_sentence(make_song(is_sample=True))
    chance = random.Random(0)
    for topic in ("rain", "dance"):
        song = make_song(topic)
        for _ in range(50):
            make_sentence(song, " ".join(f"{topic}{chance.randrange(30)}" for _ in range(12)))


def test_doc2vec_is_trained_once_there_is_enough_text_and_stays_up_while_retrained(enough_text, index, run_jobs):
    def songs_found():
        return {result.sentence.song.title for result in find_sentences(Query("rain3 rain7", "doc2vec"), 5).results}

    with pytest.raises(Refusal, match="not been trained"):
        songs_found()
    index()
    run_jobs(upkeep.TRAIN, upkeep.INDEX)
    job = Job.objects.get(kind=upkeep.TRAIN)
    assert (job.lane, job.result) == ("training", {"sentences": 100, "songs": 2})
    assert songs_found() == {"rain"}
    assert texts_found("unheard", method="doc2vec") == []

    assert upkeep.request_training(None) == upkeep.request_training(None)
    run_jobs(upkeep.TRAIN)
    assert songs_found() == {"rain"} and versions.live("doc2vec").number == 1
    index()
    for path in versions.folder_of(versions.live("doc2vec")).iterdir():
        path.write_bytes(b"noise")
    assert songs_found() == {"rain"} and versions.live("doc2vec").number == 2


def test_training_on_too_little_text_fails_visibly(sentences, run_jobs):
    assert not Job.objects.filter(kind=upkeep.TRAIN).exists()
    job = upkeep.request_training(None)
    run_jobs(upkeep.TRAIN, may_fail=True)
    job.refresh_from_db()
    assert "too little text" in job.error_message
