import json

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.models import Verdict
from corpus.files.reviews import Choices, read_reviews
from corpus.importing import storing, submitting, turns
from corpus.importing.details import import_details
from corpus.importing.submitting import submit_reviews
from corpus.importing.undoing import undo_import
from corpus.models import Import, Review, Sentence, Song
from corpus.signals import songs_changed
from corpus.songs import save_song
from tests.factories import make_review, make_song
from workspace import jobs
from workspace.attempts import run
from workspace.errors import Conflict, Refusal
from workspace.models import FilePart, Job

pytestmark = pytest.mark.django_db

FILE = "song,singer,text,likes\n纸船,甲,雨停了,1\n纸船,甲,雨停了,5\n纸船,甲,灯亮了,\n纸船,乙,雨停了,2\n纸船,乙,,3\n"


def submit(text, song=None, **choices):
    return submit_reviews(read_reviews(text.encode(), "a.csv", Choices(**choices)), "a.csv", None, song)


@pytest.fixture
def imported(run_jobs):
    def do(text, song=None, **choices):
        record = submit(text, song, **choices)
        run_jobs("corpus.import")
        return Import.objects.get(pk=record.pk)

    return do


@pytest.fixture
def stop_after_two_writes(monkeypatch):
    """Give a function to call after the second of an import's transactions, each of one review."""
    monkeypatch.setattr(submitting, "REVIEWS_A_TRANSACTION", 1)
    monkeypatch.setattr(storing, "REVIEWS_A_TRANSACTION", 1)
    flush, writes = storing._Writer._flush, []

    def arrange(stop):
        def counted(writer):
            flush(writer)
            writes.append(writer)
            if len(writes) == 2:
                stop()

        monkeypatch.setattr(storing._Writer, "_flush", counted)

    return arrange


def reviews():
    return list(Review.objects.order_by("pk").values_list("song__singer", "text", "likes"))


def test_an_import_says_what_was_added_repeated_and_skipped(imported):
    record = imported(FILE)
    assert record.counts == {
        "songs": 2,
        "reviews": 3,
        "duplicates": 1,
        "skipped": 1,
        "new_songs": 2,
        "likes_changed": 0,
    }
    assert record.skips == [(6, "It has no text.")]
    assert reviews() == [("甲", "雨停了", 5), ("甲", "灯亮了", None), ("乙", "雨停了", 2)]
    assert list(Song.objects.order_by("pk").values_list("review_count", flat=True)) == [2, 1]
    assert not FilePart.objects.exists()


def test_importing_again_changes_nothing_but_likes(imported):
    imported(FILE)
    changed = []
    songs_changed.connect(receiver := lambda song_ids, **_: changed.append(song_ids))
    assert imported(FILE).counts == {
        "songs": 2,
        "reviews": 0,
        "duplicates": 4,
        "skipped": 1,
        "new_songs": 0,
        "likes_changed": 0,
    }
    again = imported("song,singer,text,likes\n纸船,甲,灯亮了,9\n纸船,乙,雨停了,\n")
    songs_changed.disconnect(receiver)
    assert (again.reviews, again.likes_changed) == (0, 1)
    assert reviews() == [("甲", "雨停了", 5), ("甲", "灯亮了", 9), ("乙", "雨停了", 2)]
    assert changed == [[Song.objects.get(singer="甲").pk]]


def test_a_renamed_song_is_still_found_by_its_file_and_keeps_its_new_name(imported):
    imported("text\n雨停了\n")
    song = Song.objects.get()
    song.title = "纸船"
    save_song(song, None)
    assert imported("song,text\na,雨停了\na,灯亮了\n纸船,灯亮了\n").reviews == 1
    assert list(Song.objects.values_list("title", "review_count")) == [("纸船", 2)]


def test_sample_songs_never_take_real_reviews(imported):
    sample = make_song("纸船", "甲", is_sample=True)
    assert imported(FILE).new_songs == 2
    assert not sample.reviews.exists()


def test_a_typed_song_takes_the_reviews_and_a_second_submission_finds_it(imported):
    imported("text\n雨停了\n", Song(title="纸船", genre="Rock and roll"))
    imported("text\n灯亮了\n", Song(title="纸船", lyrics="啦啦啦"))
    assert list(Song.objects.values_list("genre", "lyrics", "review_count")) == [("rock", "啦啦啦", 2)]
    with pytest.raises(Refusal, match="holds 2 songs"):
        submit(FILE, Song.objects.get())


def test_a_killed_import_shows_nothing_and_its_next_attempt_counts_right(stop_after_two_writes, run_jobs):
    def die():
        raise KeyboardInterrupt

    stop_after_two_writes(die)
    record = submit(FILE)
    with pytest.raises(KeyboardInterrupt):
        run(record.job_id)
    assert Review.with_strays.count() == 2
    assert (Review.objects.count(), Song.objects.count()) == (0, 0)
    Job.objects.update(state=Job.State.QUEUED)
    run_jobs("corpus.import")
    record.refresh_from_db()
    assert (record.reviews, record.duplicates, record.new_songs) == (3, 1, 2)
    assert (Review.with_strays.count(), Review.objects.count(), Song.with_strays.count()) == (3, 3, 2)


def test_a_cancelled_import_leaves_nothing_and_can_be_tried_again(stop_after_two_writes, run_jobs):
    make_review(make_song("纸船", "甲"), "雨停了", likes=1)
    record = submit(FILE)
    stop_after_two_writes(lambda: jobs.cancel(record.job, None))
    run_jobs("corpus.import", "corpus.tidy")
    assert (reviews(), Review.with_strays.count(), Song.with_strays.count()) == ([("甲", "雨停了", 1)], 1, 1)
    jobs.retry(record.job, None)
    run_jobs("corpus.import")
    assert len(reviews()) == 3


def test_an_import_waits_while_another_is_writing(monkeypatch):
    first, second = submit(FILE), submit(FILE)
    Job.objects.filter(pk=first.job_id).update(state=Job.State.RUNNING, step="Storing reviews")
    seen = []

    def first_ends():
        seen.append((Job.objects.get(pk=second.job_id).step, Review.with_strays.count()))
        jobs.cancel(first.job, None)

    monkeypatch.setattr(turns, "reclaim", first_ends)
    run(second.job_id)
    assert (seen, len(reviews())) == ([("Waiting for another import", 0)], 3)


def test_undoing_removes_reviews_and_new_songs_and_restores_likes(imported, run_jobs):
    old = make_song("纸船", "甲")
    make_review(old, "雨停了", likes=1)
    record = imported(FILE, as_sentences=True)
    run_jobs("corpus.cut")
    undo_import(record, None)
    assert (Review.objects.count(), list(Song.objects.all())) == (1, [old])
    run_jobs("corpus.tidy")
    assert reviews() == [("甲", "雨停了", 1)]
    assert list(Song.with_strays.values_list("pk", "review_count")) == [(old.pk, 1)]
    assert (Review.with_strays.count(), Sentence.objects.count(), FilePart.objects.count()) == (1, 1, 0)
    with pytest.raises(Conflict, match="already undone"):
        undo_import(record, None)


def test_undoing_keeps_a_song_that_was_edited_or_given_other_reviews(imported, run_jobs):
    record = imported(FILE)
    imported("song,singer,text\n纸船,甲,风起了\n")
    save_song(Song.objects.get(singer="乙"), None)
    undo_import(record, None)
    run_jobs("corpus.tidy")
    assert list(Song.objects.order_by("pk").values_list("singer", "review_count")) == [("甲", 1), ("乙", 0)]


def test_a_sample_song_takes_no_real_reviews():
    with pytest.raises(Refusal, match="sample song"):
        submit_reviews(read_reviews(b"the rain has stopped", "a.txt"), "a.txt", None, make_song(is_sample=True))
    assert not Import.objects.exists()


def test_undoing_a_waiting_import_drops_it(run_jobs):
    record = submit(FILE)
    undo_import(record, None)
    run_jobs("corpus.import", "corpus.tidy")
    assert (Review.with_strays.count(), FilePart.objects.count()) == (0, 0)


def judge_a_sentence():
    Verdict.objects.create(sentence=Sentence.objects.get(text="灯亮了"), is_tip=True, source=Verdict.Source.INSPECTOR)


def test_an_import_that_someone_worked_on_cannot_be_undone(imported, run_jobs):
    record = imported(FILE, as_sentences=True)
    run_jobs("corpus.cut")
    judge_a_sentence()
    with pytest.raises(Conflict, match="has worked on"):
        undo_import(record, None)
    assert len(reviews()) == 3


def test_work_begun_during_an_undo_is_kept(imported, run_jobs):
    record = imported(FILE, as_sentences=True)
    run_jobs("corpus.cut")
    undo_import(record, None)
    judge_a_sentence()
    run_jobs("corpus.tidy")
    assert reviews() == [("甲", "灯亮了", None)]
    assert Song.objects.get().review_count == 1


def test_queries_do_not_grow_with_a_songs_reviews(imported):
    def queries(song, count):
        with CaptureQueriesContext(connection) as captured:
            imported("song,text\n" + "".join(f"{song},第{n}句\n" for n in range(count)))
        return len([query for query in captured if "corpus_" in query["sql"]])

    queries("暖场", 1)
    assert queries("纸船", 5) == queries("灯塔", 900)


def test_songs_whose_ids_are_missing_stay_apart_and_get_their_details(imported):
    imported("song_id,song,text\n7.0,纸船,雨停了\nNULL,旧车站,灯亮了\nNULL,晚风,回家吧\n")
    import_details("song_id,title,genre\n7.0,纸船,甲\nnan,旧车站,乙\nnan,晚风,丙\n".encode(), "songs.csv", None)
    songs = Song.objects.order_by("pk").values_list("external_id", "title", "genre", "review_count")
    assert list(songs) == [("7", "纸船", "甲", 1), ("", "旧车站", "乙", 1), ("", "晚风", "丙", 1)]


def test_details_fill_in_songs_and_an_empty_cell_changes_nothing():
    by_id, by_title = make_song("甲歌", external_id="x1", lyrics="原词"), make_song("乙歌")
    make_song("同名", "甲")
    make_song("同名", "乙")
    table = (
        "歌曲ID,歌名,流派,播放量,歌词\n"
        'x1,,Rock and roll,1.2万,\nx2,乙歌,民谣,,"一行\n两行"\n,同名,rock,,\n,新歌,,5,\nx9,,rock,,\n,甲歌,,很多,\n'
    ).encode("gb18030")
    result = import_details(table, "songs.csv", None)
    assert (result.changed, result.added, [row for row, _ in result.skipped]) == (2, 1, [5, 7, 8])
    details = Song.objects.values_list("external_id", "genre", "play_count", "lyrics")
    assert details.get(pk=by_id.pk) == ("x1", "rock", 12000, "原词")
    assert details.get(pk=by_title.pk) == ("x2", "民谣", None, "一行\n两行")
    again = import_details(table, "songs.csv", None)
    assert (again.changed, again.added, again.unchanged) == (0, 0, 3)


def command(tmp_path, capsys, text, *flags):
    (tmp_path / "a.csv").write_text(text)
    call_command("import_reviews", str(tmp_path / "a.csv"), "--json", *flags)
    out, err = capsys.readouterr()
    return [json.loads(line) for line in out.splitlines()], err


def test_the_command_stores_reviews_without_a_worker(tmp_path, capsys):
    (counts,), err = command(tmp_path, capsys, FILE)
    assert [counts[key] for key in ["songs", "reviews", "duplicates", "skipped"]] == [2, 3, 1, 1]
    assert "Skipped row 6: It has no text." in err
    assert len(reviews()) == 3


def test_a_dry_run_shows_duplicates_and_stores_nothing(tmp_path, capsys):
    rows, _ = command(
        tmp_path, capsys, "甲,乙\n雨停了,4\n雨停了,4\n", "--dry-run", "--text-column", "甲", "--song", "纸船"
    )
    assert rows == [{"song_id": None, "song": "纸船", "singer": None, "text": "雨停了", "likes": None}] * 2
    assert not Import.objects.exists()


def test_a_dry_run_prints_nothing_that_a_terminal_would_obey(tmp_path, capsys):
    (file := tmp_path / "a.csv").write_text('song,likes,甲\x1bc\n"纸\t船",4,"雨停了，灯亮了\x1b[2J\n回家吧"\n', "utf-8")
    call_command("import_reviews", str(file), "--dry-run")
    assert capsys.readouterr() == ("纸 船\t4\t雨停了，灯亮了 [2J 回家吧\n", "Column 甲 c was taken for the reviews.\n")


def test_the_command_fails_with_one_message(tmp_path):
    with pytest.raises(CommandError, match="Cannot open"):
        call_command("import_reviews", str(tmp_path / "missing.csv"))
