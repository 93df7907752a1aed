import io
import json

import pytest
from django.core.management import CommandError, call_command

from corpus.encoder.folder import Card
from ranking.engine.screen import Screen
from ranking.engine.style_examples import Example, read_examples
from tests import tiny_models

HEADER = "song_id,song_name,singer_name,candidate tip,upvote,label,category\n"
ROWS = "s1,晚風,小林,晚风把思念吹成了月光,3,1,感官意境\ns1,小林,晚風,还算好听,1,0.5,\ns2,,,今天第三次来打卡,0,0,\n"


@pytest.fixture
def labels(tmp_path):
    (tmp_path / "labels.csv").write_text(HEADER + ROWS, encoding="utf-8")
    return tmp_path / "labels.csv"


def train(*arguments):
    call_command("train_style", *arguments, "--base", tiny_models.base(), stderr=io.StringIO())


def test_a_table_in_the_layout_of_mtips_becomes_examples(labels):
    assert read_examples(labels) == [
        Example("晚风把思念吹成了月光", "晚風", "小林", "晚风|小林", 1, 5),
        Example("还算好听", "小林", "晚風", "晚风|小林", 0.5, None),
        Example("今天第三次来打卡", "", "", "s2", 0, None),
    ]


def test_the_command_writes_a_model_that_records_its_songs(labels, tmp_path):
    train(tmp_path / "style", labels)
    assert Card.read(tmp_path / "style").songs == ["s2", "晚风|小林"]
    assert Screen(tmp_path / "style").score(["月光"]).shape == (1,)


def test_distilling_leaves_out_the_listed_songs_and_their_namesakes(labels, tmp_path):
    songs = [("a", "早安", "小林"), ("b", "秋天", "小林"), ("c", "秋天", "阿青")]
    rows = [
        {"song_id": song_id, "song": title, "singer": singer, "text": text}
        for (song_id, title, singer), text in zip(songs, tiny_models.VIVID, strict=False)
    ]
    reviews, left_out = tmp_path / "reviews.json", tmp_path / "left-out.txt"
    reviews.write_text(json.dumps(rows))
    left_out.write_text("b\n")
    train(tmp_path / "style", labels, "--distil", "--reviews", reviews, "--leave-out", left_out)
    assert Card.read(tmp_path / "style").songs == ["s2", "早安|小林", "晚风|小林"]


def test_distilling_needs_reviews(labels, tmp_path):
    with pytest.raises(CommandError, match="no Chinese reviews"):
        train(tmp_path / "style", labels, "--distil")


@pytest.mark.parametrize(
    ("table", "message"),
    [(HEADER + "s1,晚风,小林,好听的歌,3,maybe,\n", "Row 2"), ("sentence,song\n好听的歌,晚风\n", "label")],
)
def test_a_table_without_usable_labels_is_refused(labels, tmp_path, table, message):
    labels.write_text(table, encoding="utf-8")
    with pytest.raises(CommandError, match=message):
        train(tmp_path / "style", labels)
    assert not (tmp_path / "style").exists()
