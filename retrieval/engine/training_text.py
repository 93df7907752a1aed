"""The sentences of raw reviews that search methods are trained on."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from corpus.encoder.sources import Songs
from corpus.text.clauses import clauses
from corpus.text.cleaning import clean, fingerprint
from corpus.text.language import language_of
from retrieval.engine.encoder import model_input

MOST_REVIEWS = 12_000  # of one song, so that it drowns no other
SHORTEST = 5  # letters
LONGEST = {"zh": 40, "ja": 60, "latin": 160}  # characters, past which a sentence ends at its next clause


class Sentence(NamedTuple):
    song: int
    review: int
    language: str
    text: str


def training_sentences(songs: Songs, judged: Iterable[str] = ()) -> list[Sentence]:
    """Each distinct sentence of the songs' reviews. A review that holds a `judged` sentence is left out whole."""
    barred = _Barred(judged)
    found: dict[str, Sentence] = {}
    reviews = (
        (song, clean(review))
        for song, texts in enumerate(songs.values())
        for review in random.Random(0).sample(texts, min(len(texts), MOST_REVIEWS))
    )
    for review, (song, cleaned) in enumerate(reviews):
        if (language := language_of(cleaned)) not in LONGEST or barred.found_in(cleaned):
            continue
        for text in _runs_of_clauses(cleaned, LONGEST[language]):
            if len(key := fingerprint(text)) >= SHORTEST:
                found.setdefault(key, Sentence(song, review, language_of(text), model_input(text)))
    return list(found.values())


def _runs_of_clauses(cleaned: str, longest: int) -> Iterator[str]:
    """Cut by rule, so that the training text stays the same whatever becomes of the punctuation model."""
    found = clauses(cleaned)
    first = 0
    for last, clause in enumerate(found):
        if clause.stop or found[last + 1].end - found[first].start > longest:
            yield cleaned[found[first].start : clause.end]
            first = last + 1


class _Barred:
    """Sentences filed under their first letters, so that a review is checked against thousands in one pass."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self.by_opening = defaultdict(list)
        for sentence in sentences:
            key = fingerprint(clean(sentence))
            self.by_opening[key[:SHORTEST]].append(key)

    def found_in(self, review: str) -> bool:
        key = fingerprint(review)
        return any(
            key.startswith(sentence, start)
            for start in range(len(key))
            for sentence in self.by_opening.get(key[start : start + SHORTEST], ())
        )
