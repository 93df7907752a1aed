"""A song's reviews and sentences as the pipeline sees them, and the steps on them that need no model."""

import zlib
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from corpus.text.clauses import clauses, cut_at_marks
from corpus.text.cleaning import clean, fingerprint
from corpus.text.language import language_of
from ranking.engine.candidates import Line
from ranking.engine.junk import is_junk
from ranking.engine.settings import Settings

CHORUS_CHARACTERS = 10_000


class Review(NamedTuple):
    key: int  # the caller's own name for it
    text: str  # cleaned, unless it is ready
    likes: int
    language: str
    ready: bool  # one sentence, to be taken as it is


class Sentence(NamedTuple):
    key: int
    text: str
    likes: int
    ready: bool = False


def prepared(written: Iterable[tuple[int, str, int | None, bool]]) -> list[Review]:
    """Clean reviews given as (key, text, likes, ready), and keep the most liked of each set of duplicates."""
    kept: dict[str, Review] = {}
    for key, original, likes, ready in written:
        cleaned = clean(original)
        folded = fingerprint(cleaned)
        if folded and (folded not in kept or (likes or 0) > kept[folded].likes):
            kept[folded] = Review(key, original if ready else cleaned, likes or 0, language_of(cleaned), ready)
    return list(kept.values())


def possible_sentences(review: Review, settings: Settings) -> Iterator[tuple[str, bool]]:
    """Every text of tip length that cutting could yield, and whether the punctuation alone makes it a sentence."""
    if review.ready:
        if settings.fits(review.text):
            yield review.text, True
        return
    found = clauses(review.text)
    for first, opening in enumerate(found):
        text = ""
        for last in range(first, len(found)):
            start, end, stop = found[last]
            text += review.text[start:end]
            if len(text) > settings.max_length:
                break
            if len(text) >= settings.min_length:
                yield text, first == last and opening.stop and (first == 0 or found[first - 1].stop)
            if stop:
                break
            text += "，"


def eligible(
    sentences: Sequence[Sentence], settings: Settings, languages: Container[str], standing: Sequence[Sentence] = ()
) -> list[Sentence]:
    """The sentences that could be new tips, with the most liked of each set of duplicates."""
    seen = {fingerprint(sentence.text) for sentence in standing}
    kept = []
    for sentence in sorted(sentences, key=lambda sentence: (-sentence.likes, sentence.key)):
        if settings.fits(sentence.text) and (folded := fingerprint(sentence.text)) not in seen:
            seen.add(folded)
            if language_of(sentence.text) in languages and not is_junk(sentence.text):
                kept.append(sentence)
    return kept


def chorus(reviews: Sequence[Review]) -> list[Review]:
    """The most liked reviews: what the song's listeners talk about, at a cost that does not grow with the song.

    A checksum breaks ties, so that the choice is even over time and does not depend on the file's order.
    """
    chosen = []
    room = CHORUS_CHARACTERS
    for review in sorted(reviews, key=lambda review: (-review.likes, zlib.crc32(review.text.encode()))):
        if room <= 0:
            break
        chosen.append(review)
        room -= len(review.text)
    return chosen


def lines_of(reviews: Sequence[Review]) -> list[Line]:
    """Sentences by punctuation alone, which is near enough for counting words."""
    return [
        Line(text, review.likes)
        for review in reviews
        for text in ([review.text] if review.ready else [cut.text for cut in cut_at_marks(review.text)])
    ]


def as_they_are(reviews: Sequence[Review]) -> list[Sentence]:
    """Cutting, for ready reviews. A sentence has its review's key."""
    return [Sentence(review.key, review.text, review.likes, True) for review in reviews]
