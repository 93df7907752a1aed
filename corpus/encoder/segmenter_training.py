"""Trains the punctuation model: a full-depth teacher, then the few layers that are shipped. Imports torch."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from corpus.encoder.folder import Card
from corpus.encoder.hub import BERT_CHINESE
from corpus.encoder.network import Network
from corpus.encoder.segmenter import SPACE, WINDOW, WRITTEN, is_open, passages
from corpus.encoder.sources import Songs, chinese_reviews, song_key
from corpus.encoder.tokens import last_characters, pad, plain
from corpus.encoder.training import Progress, fit, part, quietly, shuffled_batches
from corpus.text.clauses import COMMA, NOTHING, STOP
from workspace.errors import Refusal

Sentences = list[list[str]]  # a paragraph's sentences, each a list of clauses

# Ways of writing, as the chances that a mark becomes a comma, a space or nothing; and how common each way is.
HABITS = {(1, 0, 0): 0.55, (0, 1, 0): 0.2, (0.5, 0.4, 0.1): 0.1, (0.3, 0.2, 0.5): 0.07, (0, 0, 1): 0.08}
STRAY_SPACE = 0.15  # per clause, for a writer who uses spaces


class Lesson(NamedTuple):
    text: str
    marks: dict[int, int] | None  # by character; None where only the teacher knows


class Recipe(NamedTuple):
    layers: int = 4
    rank: int = 64
    teacher_epochs: int = 3  # 0: no teacher
    epochs: int = 6
    batch: int = 192
    rate: float = 8e-4
    stop_threshold: float = 0.4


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
    """Learn from paragraphs of prose and from the songs' Chinese reviews.

    Reviews whose writers use full stops count as prose. The others are labelled by the teacher.
    """
    reviews = [review for song in songs.values() for review in chinese_reviews(song)]
    paragraphs = [found for text in [*prose, *filter(_is_punctuated, reviews)] if (found := sentences(text))]
    keys = sorted({song_key(song.song_id, song.title, song.singer) for song in songs})
    card = Card(base, recipe.rank, recipe.layers, 3, True, WINDOW + 2, recipe._asdict(), keys)
    teacher, lessons = None, _lessons(paragraphs, recipe.epochs, seed=1)
    if not lessons:
        raise Refusal("There is no punctuated text to learn from.")
    if recipe.teacher_epochs:
        teacher = Network(replace(card, rank=0, layers=None))
        first = _lessons(paragraphs, recipe.teacher_epochs, seed=0)
        _learn(teacher, first, None, 6e-5, recipe.batch, part(progress, 0, 0.35))
        progress = part(progress, 0.35, 1)
        unsure = (text for review in reviews for run, text in passages(review) if is_open(run, text))
        lessons += [Lesson(text[:WINDOW], None) for text in dict.fromkeys(unsure)]
    student = Network(card)
    _learn(student, lessons, teacher, recipe.rate, recipe.batch, progress)
    student.save(out)


def sentences(paragraph: str) -> Sentences:
    return [[paragraph[clause.start : clause.end] for clause in run] for run, _ in passages(paragraph)]


def _is_punctuated(review: str) -> bool:
    return "。" in review and "，" in review and " " not in review


def _lessons(paragraphs: Sequence[Sentences], epochs: int, seed: int) -> list[Lesson]:
    chance = random.Random(seed)
    return [
        lesson
        for _ in range(epochs)
        for paragraph in paragraphs
        for passage in _passages_of(paragraph, chance)
        for lesson in _windows(as_a_reviewer_writes(passage, chance))
    ]


def _passages_of(paragraph: Sentences, chance: random.Random) -> Iterator[Sentences]:
    """Half of the writers keep none of their full stops, and the others keep some."""
    keep = chance.choice([0, 0.4])
    start = 0
    for end in range(1, len(paragraph) + 1):
        if end == len(paragraph) or chance.random() < keep:
            yield paragraph[start:end]
            start = end


def as_a_reviewer_writes(passage: Sentences, chance: random.Random) -> tuple[str, dict[int, int]]:
    """The passage with its marks turned into commas, spaces or nothing, and where the true marks belong."""
    [habit] = chance.choices(list(HABITS), list(HABITS.values()))
    text, marks = "", {}
    following = [
        (clause, STOP if number == len(sentence) else COMMA)
        for sentence in passage
        for number, clause in enumerate(sentence, 1)
    ]
    for number, (clause, mark) in enumerate(following, 1):
        if habit[1] and len(clause) > 1 and chance.random() < STRAY_SPACE:
            place = chance.randrange(1, len(clause))
            clause = clause[:place] + SPACE + clause[place:]
        text += clause
        if number < len(following):
            text += chance.choices([WRITTEN, SPACE, ""], habit)[0]
            marks[len(text) - 1] = mark
    return text, marks


def _windows(written: tuple[str, dict[int, int]]) -> Iterator[Lesson]:
    text, marks = written
    count = -(-len(text) // WINDOW)
    size = -(-len(text) // count)
    for start in range(0, len(text), size):
        inside = {at - start: mark for at, mark in marks.items() if start <= at < start + size - 1}
        if inside:
            yield Lesson(text[start : start + size], inside)


def _learn(
    network: Network, lessons: Sequence[Lesson], teacher: Network | None, rate: float, size: int, progress: Progress
) -> None:
    def loss(rows: np.ndarray) -> Tensor:
        chosen = [lessons[row] for row in rows]
        encodings = network.tokenizer.encode_batch([plain(lesson.text) for lesson in chosen])
        batch = pad(encodings)
        truth = np.zeros((*batch.ids.shape, 3), dtype=np.float32)
        for row, (lesson, encoding) in enumerate(zip(chosen, encodings, strict=True)):
            if lesson.marks is not None:
                marks = [lesson.marks.get(at, NOTHING) for at in last_characters(encoding).tolist()]
                truth[row, np.arange(len(marks)), marks] = 1
        target = network.tensor(truth)
        if teacher:
            with torch.no_grad():
                target = torch.nn.functional.normalize(0.5 * target + teacher.run(batch)[1].softmax(-1), p=1, dim=-1)
        mask = network.tensor(batch.mask)
        # By the row, not the token: a batch of short reviews holds few gaps, and should not weigh as a long one does.
        return -((target * network.run(batch)[1].log_softmax(-1)).sum(-1) * mask).sum() / len(rows)

    fit(network, shuffled_batches([len(lesson.text) for lesson in lessons], size, 1), loss, rate, progress)
