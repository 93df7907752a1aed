"""Cuts reviews into sentences with a punctuation model (GenTMS section 3.2).

The paper masks each mark. Here every open gap is shown as a comma, which BERT's lower layers read better than a mask,
and the model is asked only about passages in which something is open.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corpus.encoder.folder import Card
from corpus.encoder.runtime import Runtime
from corpus.encoder.tokens import last_characters, plain
from corpus.text.clauses import COMMA, NOTHING, STOP, Clause, Cut, clauses, join

GAP = "，"
SHORT_PASSAGE = 14  # characters: a comma in so short a passage is taken at its word
LONG_RUN = 20  # characters with no mark or space, beyond which the model looks for a missing full stop
SHORTEST_PART = 5  # of a long run that it cuts
# A long passage is read in overlapping windows, so that every gap has context on both sides.
WINDOW, MARGIN = 126, 20


class Passage(NamedTuple):
    """A run of clauses up to a certain stop."""

    clauses: list[Clause]
    text: str  # what the model reads
    is_open: bool  # whether it has anything to decide


class Segmenter:
    def __init__(self, folder: Path, cache: Path, threads: int = 0) -> None:
        self.threshold: float = Card.read(folder).settings["stop_threshold"]
        self._source = folder, cache, threads

    @cached_property
    def runtime(self) -> Runtime:
        return Runtime.open(*self._source)

    def cut(self, cleaned: Sequence[str]) -> list[list[Cut]]:
        """The sentences of each cleaned review."""
        reviews = [list(passages(review)) for review in cleaned]
        texts = list(dict.fromkeys(text for review in reviews for _, text, is_open in review if is_open))
        chances = dict(zip(texts, mark_chances(self.runtime, texts), strict=True)) if texts else {}
        cuts = []
        for review, found in zip(cleaned, reviews, strict=True):
            decided = [
                pair
                for run, text, is_open in found
                for pair in _decide(run, chances[text] if is_open else None, self.threshold)
            ]
            marks = [mark for clause, mark in decided if not clause.stop]
            cuts.append(join(review, [clause for clause, _ in decided], marks))
        return cuts


def passages(cleaned: str) -> Iterator[Passage]:
    run: list[Clause] = []
    for clause in clauses(cleaned):
        run.append(clause)
        if clause.stop:
            text = GAP.join(cleaned[start:end] for start, end, _ in run)
            spaced = any(cleaned[one.end : after.start].isspace() for one, after in pairwise(run))
            yield Passage(run, text, spaced or len(text) > (SHORT_PASSAGE if len(run) > 1 else LONG_RUN))
            run = []


def mark_chances(runtime: Runtime, texts: Sequence[str]) -> list[np.ndarray]:
    """For each character, the chances of NOTHING, COMMA and STOP: in its place if it is a gap, else after it."""
    windows = [
        (number, start)
        for number, text in enumerate(texts)
        for start in range(0, max(len(text) - 2 * MARGIN, 1), WINDOW - 2 * MARGIN)
    ]
    encodings = runtime.tokenizer.encode_batch([plain(texts[n][start : start + WINDOW]) for n, start in windows])
    chances = [np.zeros((len(text), 3), dtype=np.float32) for text in texts]
    for rows, _, logits in runtime.run(encodings):
        odds = np.exp(logits - logits.max(-1, keepdims=True))
        for row, shares in zip(rows, odds / odds.sum(-1, keepdims=True), strict=True):
            number, start = windows[row]
            places = last_characters(encodings[row])
            low = MARGIN if start else 0
            high = WINDOW - MARGIN if start + WINDOW < len(texts[number]) else WINDOW
            tokens = np.flatnonzero((low <= places) & (places < high))
            chances[number][start + places[tokens]] = shares[tokens]
    return chances


def _decide(run: Sequence[Clause], chances: np.ndarray | None, threshold: float) -> Iterator[tuple[Clause, int]]:
    """The clauses of a passage, long runs split, each with the mark that follows it."""
    if chances is None:
        yield from ((clause, COMMA) for clause in run)
        return
    at = 0
    for start, end, stop in run:
        length, rest = end - start, start
        if length > LONG_RUN:
            for place in start + 1 + np.flatnonzero(chances[at : at + length, STOP] >= threshold):
                if rest + SHORTEST_PART <= place <= end - SHORTEST_PART:
                    yield Clause(rest, int(place), True), STOP
                    rest = int(place)
        at += length
        if stop or chances[at, STOP] >= threshold:
            yield Clause(rest, end, stop), STOP
        else:
            yield Clause(rest, end, stop), NOTHING if chances[at, NOTHING] > chances[at, COMMA] else COMMA
        at += 1
