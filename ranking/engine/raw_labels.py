"""Model-labelled grades for sentences of raw reviews.

The project holds no source text, so the labels' file names songs and sentences by hash, and `labelled_sentences`
finds them again in the song files.
"""

import csv
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

from corpus.text.clauses import COMMA, clauses, join
from corpus.text.cleaning import clean, fingerprint

LABELS = Path(__file__).parent.parent / "starter" / "raw-labels.csv"

BEST_GRADE = 9

_MOST_CLAUSES = 4
_SHORTEST, _LONGEST = 5, 20


class LabelledSentence(NamedTuple):
    """Two grades from 0 to BEST_GRADE, as the model card defines them."""

    song_id: str
    title: str
    singer: str
    text: str
    tip: int
    publishable: int
    criterion: int | None  # none for a poor sentence
    accepted: bool | None  # at a second reading, which only promising sentences had


def digest(text: str) -> str:
    """Return the name under which the labels' file knows a song's id or a sentence's fingerprint."""
    return hashlib.blake2s(text.encode(), digest_size=5).hexdigest()


def possible_cuts(review: str) -> Iterator[str]:
    """Yield each run of a few clauses that has a tip's length: whatever a punctuation model might cut."""
    cleaned = clean(review)
    found = clauses(cleaned)
    for first in range(len(found)):
        for last, clause in enumerate(found[first : first + _MOST_CLAUSES], first):
            text = join(cleaned, [*found[first:last], clause._replace(stop=True)], repeat(COMMA))[0].text
            if _SHORTEST <= len(text) <= _LONGEST:
                yield text
            if clause.stop or len(text) >= _LONGEST:
                break


def labelled_sentences(reviews: Iterable[Mapping[str, Any]], labels: Path = LABELS) -> Iterator[LabelledSentence]:
    """Yield each labelled sentence once, from rows of the song files (`song_id`, `song`, `singer`, `text`)."""
    wanted: dict[str, dict[str, dict[str, str]]] = defaultdict(dict)
    with labels.open(encoding="ascii", newline="") as file:
        for label in csv.DictReader(file):
            wanted[label["song"]][label["sentence"]] = label
    for review in reviews:
        if not (of_song := wanted.get(digest(review["song_id"]))):
            continue
        for text in possible_cuts(review["text"]):
            if found := of_song.pop(digest(fingerprint(text)), None):
                criterion = int(found["criterion"]) if found["criterion"] else None
                title, singer = review["song"] or "", review["singer"] or ""
                grades = int(found["tip"]), int(found["publishable"])
                accepted = found["accepted"] == "1" if found["accepted"] else None
                yield LabelledSentence(review["song_id"], title, singer, text, *grades, criterion, accepted)
