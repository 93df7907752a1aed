"""Trains the punctuation model on well-punctuated text, rewritten as reviewers would write it. Imports torch."""

import random
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from torch import Tensor
from torch.nn import functional

from corpus.encoder.folder import Card
from corpus.encoder.hub import BERT_CHINESE
from corpus.encoder.network import Network
from corpus.encoder.segmenter import GAP, WINDOW, passages
from corpus.encoder.sources import Songs, chinese_reviews, song_key
from corpus.encoder.tokens import last_characters, pad, plain
from corpus.encoder.training import Progress, fit, quietly, shuffled_batches
from corpus.text.clauses import COMMA, NOTHING, STOP
from workspace.errors import Refusal

Sentences = list[list[str]]  # a paragraph's sentences, each a list of clauses

# Ways of writing, as the chance that a mark is left out and the chance of a stray space in a clause; and their shares.
HABITS = {(0.0, 0.0): 0.65, (0.0, 0.2): 0.15, (0.4, 0.1): 0.1, (1.0, 0.0): 0.1}


class Lesson(NamedTuple):
    text: str
    marks: dict[int, int]  # by character


class Recipe(NamedTuple):
    layers: int = 6  # BERT tells a full stop from a comma far better at its sixth layer than at its fifth
    rank: int = 16
    lessons: int = 16_000
    batch: int = 16
    rate: float = 6e-4
    stop_threshold: float = 0.3  # F1 peaks near half its own value, well below an even chance


STARTER_RECIPE = Recipe()


def split_prose(files: Sequence[Sequence[str]]) -> tuple[list[str], list[str]]:
    """Paragraphs to train on and to measure with. The latter end the first file, so their documents are unseen."""
    first, *others = files
    edge = len(first) * 9 // 10
    return [*first[:edge], *(paragraph for file in others for paragraph in file)], list(first[edge:])


def train_segmenter(
    prose: Sequence[str],
    songs: Songs,
    out: Path,
    *,
    base: str = BERT_CHINESE,
    recipe: Recipe = STARTER_RECIPE,
    progress: Progress = quietly,
) -> None:
    """Learn from paragraphs of prose, and from those of the songs' reviews whose writers use full stops."""
    reviews = {song: list(filter(_is_punctuated, chinese_reviews(texts))) for song, texts in songs.items()}
    keys = sorted({song_key(song.song_id, song.title, song.singer) for song, texts in reviews.items() if texts})
    lessons = _lessons([sentences(text) for text in chain(prose, *reviews.values())], recipe.lessons)
    if not lessons:
        raise Refusal("There is no punctuated text to learn from.")
    network = Network(Card(base, recipe.rank, recipe.layers, 3, True, WINDOW + 2, recipe._asdict(), keys))
    steps = shuffled_batches([len(lesson.text) for lesson in lessons], recipe.batch, epochs=1)
    fit(network, steps, lambda rows: _loss(network, [lessons[row] for row in rows]), recipe.rate, progress)
    network.save(out)


def sentences(paragraph: str) -> Sentences:
    return [[paragraph[clause.start : clause.end] for clause in run] for run, *_ in passages(paragraph)]


def _is_punctuated(review: str) -> bool:
    return "。" in review and "，" in review and " " not in review


def _lessons(paragraphs: Sequence[Sentences], most: int) -> list[Lesson]:
    chance = random.Random(0)
    lessons = [
        lesson
        for paragraph in paragraphs
        for passage in _passages_of(paragraph, chance)
        for lesson in _windows(*as_a_reviewer_writes(passage, chance))
    ]
    return chance.sample(lessons, min(len(lessons), most))


def _passages_of(paragraph: Sentences, chance: random.Random) -> Iterator[Sentences]:
    """Half of the writers keep none of their full stops, and the others keep some."""
    keep = chance.choice([0, 0.4])
    start = 0
    for end in range(1, len(paragraph) + 1):
        if end == len(paragraph) or chance.random() < keep:
            yield paragraph[start:end]
            start = end


def as_a_reviewer_writes(passage: Sentences, chance: random.Random) -> tuple[str, dict[int, int]]:
    """The passage with its marks turned into open gaps or nothing, and where the true marks belong."""
    [(omitting, straying)] = chance.choices(list(HABITS), list(HABITS.values()))
    text, marks = "", {}
    following = [
        (clause, STOP if number == len(sentence) else COMMA)
        for sentence in passage
        for number, clause in enumerate(sentence, 1)
    ]
    for number, (clause, mark) in enumerate(following, 1):
        if len(clause) > 1 and chance.random() < straying:
            place = chance.randrange(1, len(clause))
            clause = clause[:place] + GAP + clause[place:]
        text += clause
        if number < len(following):
            text += "" if chance.random() < omitting else GAP
            marks[len(text) - 1] = mark
    return text, marks


def _windows(text: str, marks: dict[int, int]) -> Iterator[Lesson]:
    count = -(-len(text) // WINDOW)
    size = -(-len(text) // count)
    for start in range(0, len(text), size):
        inside = {at - start: mark for at, mark in marks.items() if start <= at < start + size - 1}
        if inside:
            yield Lesson(text[start : start + size], inside)


def _loss(network: Network, lessons: Sequence[Lesson]) -> Tensor:
    encodings = network.tokenizer.encode_batch([plain(lesson.text) for lesson in lessons])
    batch = pad(encodings)
    marks = np.full(batch.ids.shape, -1)
    for row, (lesson, encoding) in enumerate(zip(lessons, encodings, strict=True)):
        marks[row, : len(encoding)] = [lesson.marks.get(at, NOTHING) for at in last_characters(encoding).tolist()]
    logits = network.run(batch)[1].transpose(1, 2)
    # By the lesson, not the token: a batch of short lessons holds few gaps, and should not weigh as a long one does.
    return functional.cross_entropy(logits, network.tensor(marks), ignore_index=-1, reduction="sum") / len(lessons)
