"""What the style model learns from: labelled sentences, and the sentences of raw reviews for its screen."""

import csv
import math
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from annotation.criteria import find_criterion
from corpus.encoder.sources import Songs, song_key
from corpus.files.columns import REVIEW_FIELDS
from corpus.files.tables import read_table
from corpus.text.language import language_of
from ranking.engine.raw_labels import BEST_GRADE, LABELS, labelled_sentences, possible_cuts
from ranking.engine.style import model_input
from workspace.errors import Refusal

# The two grades together say more about what an editor would publish than that grade alone.
TIP_SHARE_OF_FITNESS = 0.3
# A few songs have most of the reviews, and would otherwise set the tone.
MOST_OF_A_SONG = 20_000
WRITTEN = LABELS.with_name("written-sentences.csv")


class Example(NamedTuple):
    text: str
    title: str
    singer: str
    song: str  # as the model's card will record it: see `song_key`
    label: float = 0.0  # 1 for a tip, 0 for none, or anything between
    criterion: int | None = None
    weight: float = 1.0
    fitness: float = math.nan  # to be published as it stands, from 0 to 1, where that is known
    accepted: bool | None = None  # at a second reading


def model_inputs(examples: Sequence[Example]) -> list[str]:
    return [model_input(example.text, example.title, example.singer) for example in examples]


def read_examples(path: Path) -> list[Example]:
    """The rows of a table in MTips' layout, in order."""
    table = read_table(path, {**REVIEW_FIELDS, "label": ["label"], "criterion": ["category", "criterion"]})
    table.require("text", "label")
    examples = []
    names: dict[str, tuple[str, str]] = {}
    for number, row in table.records():
        if row["label"] not in ("0", "0.5", "1"):
            raise Refusal("Row %(row)s: the label must be 0, 0.5 or 1.", row=number)
        title, singer = row["song"], row["singer"]
        if row["song_id"]:  # MTips spells one song in two ways
            title, singer = names.setdefault(row["song_id"], (title, singer))
        song = song_key(row["song_id"], title, singer)
        criterion = find_criterion(row["criterion"])
        label, why = float(row["label"]), criterion.number if criterion else None
        examples.append(Example(row["text"], title, singer, song, label, why))
    return examples


def graded_examples(songs: Songs) -> Iterator[Example]:
    """The project's model-labelled sentences that occur in these songs' reviews."""
    rows = (
        {"song_id": song.song_id, "song": song.title, "singer": song.singer, "text": review}
        for song, reviews in songs.items()
        for review in reviews
    )
    for song_id, title, singer, text, tip, publishable, criterion, accepted in labelled_sentences(rows):
        fitness = (TIP_SHARE_OF_FITNESS * tip + (1 - TIP_SHARE_OF_FITNESS) * publishable) / BEST_GRADE
        song = song_key(song_id, title, singer)
        yield Example(text, title, singer, song, tip / BEST_GRADE, criterion, fitness=fitness, accepted=accepted)


def written_examples() -> Iterator[Example]:
    """Sentences that a language model made up and graded, on kinds of music that the real reviews lack."""
    with WRITTEN.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            title, singer, criterion = row["song"], row["singer"], int(row["criterion"]) if row["criterion"] else None
            song = song_key("", title, singer)
            yield Example(row["sentence"], title, singer, song, int(row["tip"]) / BEST_GRADE, criterion)


def unlabelled_examples(songs: Songs) -> Iterator[Example]:
    """Chinese texts that cutting these songs' reviews could yield, once each. Their labels mean nothing."""
    chance = random.Random(0)
    seen: set[str] = set()
    for song, reviews in songs.items():
        cuts = dict.fromkeys(text for review in reviews for text in possible_cuts(review))
        texts = [text for text in cuts if text not in seen and language_of(text) == "zh"]
        seen.update(texts)
        key = song_key(song.song_id, song.title, song.singer)
        for text in chance.sample(texts, min(len(texts), MOST_OF_A_SONG)):
            yield Example(text, song.title, song.singer, key)
