import json

import pytest
from django.core.management import CommandError, call_command

from corpus.models import Review
from tests.ranking.fakes import LINES


@pytest.fixture
def tips(db, reader, tmp_path, capsys):
    def run(rows, *flags):
        path = tmp_path / "reviews.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        call_command("tips", str(path), *flags)
        return capsys.readouterr()

    return run


def test_it_prints_a_line_for_each_song_and_stores_nothing(tips):
    rows = [{"song_id": "a", "song": "纸船", "text": f"[爱心]{line}。好听", "likes": 2} for line in LINES]

    out, err = tips([*rows, {"song_id": "b", "song": "Tide", "text": "What a lovely tune"}], "--json", "--top", "3")

    first, second = map(json.loads, out.splitlines())
    assert (first["song_id"], first["song"], [tip["text"] for tip in first["tips"]]) == ("a", "纸船", LINES[:3])
    assert (first["tips"][0]["review"], first["tips"][0]["likes"]) == (f"[爱心]{LINES[0]}。好听", 2)
    assert first["tips"][0]["score"] > first["tips"][1]["score"] > first["tips"][2]["score"]
    assert (second["tips"], second["unranked_languages"]) == ([], {"latin": 1})
    assert "Tide: reviews in a language that the model does not know were not ranked (latin: 1)." in err
    assert not Review.objects.exists()


def test_ready_sentences_come_back_unchanged_whatever_their_labels(tips):
    rows = [
        {"song": "纸船", "text": f"{LINES[0]}。", "label": 0},
        {"song": "纸船", "text": "今天中午吃了面条", "label": 1},
    ]

    out, err = tips(rows, "--as-sentences")

    assert out == f"纸船\n   1. {LINES[0]}。  [Sensory conception]\n\n"
    assert "only 1 of its sentences" in err


def test_the_papers_formula_lets_one_tip_lie_inside_another(tips):
    rows = [{"text": LINES[0]}, {"text": LINES[0][:8]}]

    assert len(json.loads(tips(rows, "--json").out)["tips"]) == 1
    assert len(json.loads(tips(rows, "--json", "--formula", "paper").out)["tips"]) == 2


@pytest.mark.parametrize(
    ("rows", "flags", "message"), [([], [], "empty"), ([{"text": LINES[0]}], ["--top", "0"], "top must be between")]
)
def test_bad_input_gets_one_message(tips, rows, flags, message):
    with pytest.raises(CommandError, match=message):
        tips(rows, *flags)
