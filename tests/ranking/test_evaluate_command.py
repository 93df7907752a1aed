import csv
import json

import pytest
from django.core.management import CommandError, call_command

from ranking.engine import study
from ranking.engine.style_examples import read_examples
from tests import tiny_models
from tests.ranking.fakes import CHATTER, LINES, logit_of

TEXTS = LINES + CHATTER[::131]


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "labels.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["song_id", "song_name", "singer_name", "candidate tip", "upvote", "label", "category"])
        for song in "abc":
            for likes, text in enumerate(TEXTS):
                label = 0.5 if text == LINES[1] else int(text in LINES)
                writer.writerow([song, f"歌{song}", "某人", text, likes, label, "感官意境" if label == 1 else ""])
    return path


def test_saved_scores_give_the_ablation_and_both_sweeps_for_both_formulas(table, tmp_path, capsys):
    scores = tmp_path / "scores.csv"
    study.save_scores([(logit_of(text), 5) for text in TEXTS * 3], scores)

    call_command("evaluate", str(table), "--scores", str(scores), "--json")

    rows = {(row["formula"], row["variant"]): row for row in map(json.loads, capsys.readouterr().out.splitlines())}
    whole = rows["tuned", "whole"]
    assert len(rows) == 2 * (4 + len(study.LIKES_BASES) + len(study.TOPIC_COUNTS))
    assert (whole["songs"], whole["p@1"], whole["p@10"], whole["criterion"]) == (3, 100, 90, 100)
    assert rows["paper", "without style"]["p@10"] < rows["paper", "whole"]["p@10"]


def test_scores_of_another_table_are_refused(table, tmp_path):
    study.save_scores([(1.0, 5)], tmp_path / "scores.csv")

    with pytest.raises(CommandError, match="another table"):
        call_command("evaluate", str(table), "--scores", str(tmp_path / "scores.csv"))


def test_no_fold_scores_a_song_that_it_trained_on(table, monkeypatch):
    from ranking.engine.style import StyleModel

    examples, overlaps, score = read_examples(table), [], StyleModel.score

    def watched(model, texts, title, singer):
        overlaps.append((f"{title}|{singer}" in model.runtime.card.songs, len(model.runtime.card.songs)))
        return score(model, texts, title, singer)

    monkeypatch.setattr(StyleModel, "score", watched)

    styles = study.fold_scores(examples, 2, str(tiny_models.base()), print)

    assert len(styles) == len(examples)
    assert overlaps == [(False, 1), (False, 1), (False, 2)]
