import io
import json

import pytest
from django.core.management import CommandError, call_command

from corpus.encoder.folder import Card
from corpus.encoder.sources import read_songs
from ranking.engine.screen import Screen
from ranking.engine.study import load_scores
from ranking.engine.style_examples import Example, read_examples, unlabelled_examples, written_examples
from tests import tiny_models

HEADER = "song_id,song_name,singer_name,candidate tip,upvote,label,category\n"
ROWS = "s1,晚風,小林,晚风把思念吹成了月光,3,1,感官意境\ns1,小林,晚風,还算好听,1,0.5,\ns2,,,今天第三次来打卡,0,0,\n"


@pytest.fixture
def labels(tmp_path, settings):
    settings.COMPILED = tiny_models.compiled()
    (tmp_path / "labels.csv").write_text(HEADER + ROWS, encoding="utf-8")
    return tmp_path / "labels.csv"


def train(*arguments):
    call_command("train_style", *arguments, "--base", tiny_models.base(), stderr=io.StringIO())


def test_a_table_in_the_layout_of_mtips_becomes_examples(labels):
    assert read_examples(labels) == [
        Example("晚风把思念吹成了月光", "晚風", "小林", "晚风|小林", 1, 5),
        Example("还算好听", "晚風", "小林", "晚风|小林", 0.5, None),
        Example("今天第三次来打卡", "", "", "s2", 0, None),
    ]


def test_the_command_writes_a_model_that_records_its_songs(labels, tmp_path):
    train(tmp_path / "style", labels)
    assert Card.read(tmp_path / "style").songs == ["s2", "晚风|小林"]
    assert Screen(tmp_path / "style").score(["月光"], "", "").shape == (1,)


def test_averaging_writes_the_scores_that_evaluate_reads(labels, tmp_path):
    labels.write_text(HEADER + ROWS + "s3,早安,,还算好听,1,0,\ns4,秋天,,还算好听,1,1,\n", encoding="utf-8")
    train(tmp_path / "style", labels, "--average", tmp_path / "scores.csv")
    assert len(load_scores(tmp_path / "scores.csv", rows=5)) == 5
    assert Card.read(tmp_path / "style").songs == ["s2", "早安|", "晚风|小林", "秋天|"]


def test_the_written_sentences_have_grades_and_each_tip_has_a_criterion():
    examples = list(written_examples())
    assert {example.label * 9 for example in examples} <= set(range(10))
    assert {example.criterion for example in examples if example.label > 0.6} == set(range(1, 9))


def test_averaging_needs_a_song_for_each_fold(labels, tmp_path):
    with pytest.raises(CommandError, match="at least 4 songs"):
        train(tmp_path / "style", labels, "--average", tmp_path / "scores.csv")


def test_a_folder_that_cannot_be_made_is_refused_before_training(labels):
    with pytest.raises(CommandError, match="cannot be made"):
        train(labels / "style", labels)


def test_songs_that_are_left_out_take_their_namesakes_with_them(tmp_path):
    songs = [("a", "早安", "小林"), ("b", "秋天", "小林"), ("c", "秋天", "阿青")]
    rows = [
        {"song_id": song_id, "song": title, "singer": singer, "text": f"{text}。{text}。the night wind"}
        for (song_id, title, singer), text in zip(songs, tiny_models.VIVID, strict=False)
    ]
    (tmp_path / "reviews.json").write_text(json.dumps(rows))
    (tmp_path / "left-out.txt").write_text("b\n")
    kept = read_songs([tmp_path / "reviews.json"], tmp_path / "left-out.txt")
    assert list(unlabelled_examples(kept)) == [Example(tiny_models.VIVID[0], "早安", "小林", "早安|小林")]


@pytest.mark.parametrize(
    ("table", "message"),
    [(HEADER + "s1,晚风,小林,好听的歌,3,maybe,\n", "Row 2"), ("sentence,song\n好听的歌,晚风\n", "label")],
)
def test_a_table_without_usable_labels_is_refused(labels, tmp_path, table, message):
    labels.write_text(table, encoding="utf-8")
    with pytest.raises(CommandError, match=message):
        train(tmp_path / "style", labels)
    assert not (tmp_path / "style").exists()
