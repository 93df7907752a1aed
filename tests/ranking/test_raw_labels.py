import csv
import re

from corpus.text.cleaning import fingerprint
from ranking.engine.raw_labels import LABELS, LabelledSentence, digest, labelled_sentences, possible_cuts


def test_possible_cuts_have_a_tips_length_and_never_cross_a_full_stop():
    assert list(possible_cuts("灯亮着[大哭]船还没有回来，风停了。天终于亮了")) == [
        "灯亮着，船还没有回来",
        "灯亮着，船还没有回来，风停了",
        "船还没有回来",
        "船还没有回来，风停了",
        "天终于亮了",
    ]


def test_a_label_finds_its_sentence_once_and_only_in_its_own_song(tmp_path):
    labels = tmp_path / "labels.csv"
    labels.write_text(
        "song,sentence,tip,publishable,criterion,accepted\n"
        f"{digest('a')},{digest(fingerprint('灯亮着，船没回'))},8,6,5,0\n"
        f"{digest('a')},{digest(fingerprint('顺手点个赞吧'))},1,0,,\n"
    )
    reviews = [
        {"song_id": song_id, "song": "灯塔", "singer": None, "text": "灯亮着 船没回。顺手点个赞吧"} for song_id in "baa"
    ]
    assert list(labelled_sentences(reviews, labels)) == [
        LabelledSentence("a", "灯塔", "", "灯亮着，船没回", 8, 6, 5, False),
        LabelledSentence("a", "灯塔", "", "顺手点个赞吧", 1, 0, None, None),
    ]


def test_the_shipped_labels_hold_no_text_and_give_each_publishable_sentence_a_criterion():
    with LABELS.open(encoding="ascii", newline="") as file:
        _, *rows = csv.reader(file)
    assert rows
    assert all(re.fullmatch(r"[0-9a-f]{10},[0-9a-f]{10},[0-9],[0-9],[1-8]?,[01]?", ",".join(row)) for row in rows)
    assert all(criterion for _, _, _, publishable, criterion, _ in rows if int(publishable) >= 6)
