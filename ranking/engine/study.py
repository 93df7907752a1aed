"""The paper's experiments (Tables 5 to 7, Figures 8 and 9), in cross-validation by song."""

import csv
import random
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from corpus.encoder.sources import song_key
from corpus.files.reviews import Choices, read_reviews
from ranking.engine.candidates import Style
from ranking.engine.evaluation import Figures, Judged, JudgedPool, judged_pool, measure
from ranking.engine.selection import MIX, Mix
from ranking.engine.settings import Formula, Settings
from ranking.engine.style_examples import Example
from workspace.errors import Refusal

LIKES_BASES = (2, 5, 10, 20, 50, 100)
TOPIC_COUNTS = (2, 4, 6, 8, 10, 12, 16)


class Result(NamedTuple):
    experiment: str
    formula: Formula
    variant: str
    figures: Figures


def fold_scores(examples: Sequence[Example], folds: int, base: str, say: Callable[[str], None]) -> list[Style]:
    """Each row's style according to a model that was trained on other songs only."""
    from ranking.engine.style import StyleModel
    from ranking.engine.style_training import train_style

    rows_of = rows_by_song(examples)
    if not 2 <= folds <= len(rows_of):
        raise Refusal("There must be at least two folds, and at least one song for each.")
    songs = random.Random(0).sample(sorted(rows_of), len(rows_of))
    styles: dict[int, Style] = {}
    for fold in range(folds):
        say(f"Training the model for fold {fold + 1} of {folds}.")
        held_out = songs[fold::folds]
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "model")
            train_style([example for example in examples if example.song not in held_out], folder, base=base)
            model = StyleModel(folder, Path(scratch, "compiled"))
            for rows in map(rows_of.__getitem__, held_out):
                first = examples[rows[0]]
                scored = model.score([examples[row].text for row in rows], first.title, first.singer)
                styles |= zip(rows, map(Style, scored.logit.tolist(), scored.criterion.tolist()), strict=True)
    return [styles[row] for row in range(len(examples))]


def save_scores(styles: Sequence[Style], path: Path) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([Style._fields, *((f"{logit:.3f}", criterion) for logit, criterion in styles)])


def load_scores(path: Path, rows: int) -> list[Style]:
    try:
        with path.open(newline="") as file:
            styles = [Style(float(row["logit"]), int(row["criterion"])) for row in csv.DictReader(file)]
    except (KeyError, TypeError, ValueError) as error:
        raise Refusal("%(file)s is not a table of logits and criteria.", file=path.name) from error
    if len(styles) != rows:
        raise Refusal("%(file)s holds the scores of another table.", file=path.name)
    return styles


def rows_by_song(examples: Sequence[Example]) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for row, example in enumerate(examples):
        rows[example.song].append(row)
    return rows


def judged_rows(table: Path, examples: Sequence[Example]) -> list[Judged]:
    """The table's examples with their likes. Only a label of 1 makes a tip."""
    likes: dict[tuple[str, str], list[int]] = defaultdict(list)
    for song, text, count, _ in read_reviews(table, choices=Choices(as_sentences=True)).reviews:
        likes[song_key(song.song_id, song.title, song.singer), text].append(count or 0)
    return [
        Judged(
            example.text,
            counts.pop(0) if (counts := likes[example.song, example.text]) else 0,
            example.label == 1,
            [example.criterion] if example.label == 1 and example.criterion else [],
        )
        for example in examples
    ]


def experiments(songs: Sequence[tuple[Sequence[Judged], Sequence[Style]]], languages: set[str]) -> Iterator[Result]:
    """The ablation table and both sweeps, for the tuned formula and for the paper's, on the same scores."""

    @cache
    def pools(likes_base: int, topics: int) -> list[JudgedPool]:
        settings = Settings(likes_base=likes_base, topics=topics)
        return [judged_pool(rows, styles, settings, languages) for rows, styles in songs]

    def figures(settings: Settings, mix: Mix = MIX) -> Figures:
        return measure(pools(settings.likes_base, settings.topics), settings, mix)

    for settings in (Settings(), Settings(formula=Formula.PAPER, ready_floor=0)):
        for variant, result in {
            "whole": figures(settings),
            "without content": figures(settings, replace(MIX, content=0)),
            "without style": figures(replace(settings, alpha=0, ready_floor=0)),
            "without diversity": figures(settings, replace(MIX, diverse=False)),
        }.items():
            yield Result("ablation", settings.formula, variant, result)
        for base in LIKES_BASES:
            yield Result("m", settings.formula, f"m = {base}", figures(replace(settings, likes_base=base)))
        for topics in TOPIC_COUNTS:
            yield Result("topics", settings.formula, f"{topics} topics", figures(replace(settings, topics=topics)))
