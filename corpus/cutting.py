"""Cut stored reviews into stored sentences. A review is cut once, by whichever job reaches it first."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

from corpus.models import Review, Sentence, digest_of
from corpus.signals import sentences_added
from corpus.text.clauses import Cut, cut_at_marks
from corpus.text.cleaning import clean, fingerprint
from corpus.text.language import language_of
from workspace.attempts import Attempt
from workspace.locks import serialise

if TYPE_CHECKING:
    from corpus.encoder.segmenter import Segmenter

# Few enough that writing them keeps an annotator's answer waiting for only a moment.
REVIEWS_A_TRANSACTION = 200


def current_segmenter() -> "Segmenter":
    return _segmenter(settings.STARTERS["segmenter"])


def new_sentence(review: Review, cut: Cut) -> Sentence:
    """An unsaved sentence for a span of the review's cleaned text."""
    return Sentence(
        song_id=review.song_id,
        review_id=review.pk,
        start=cut.start,
        end=cut.end,
        text=cut.text,
        fingerprint=digest_of(fingerprint(cut.text)),
        language=language_of(cut.text),
    )


def add_sentences(sentences: Sequence[Sentence]) -> None:
    """Store sentences, in the caller's transaction. Their ids become visible in order, so readers may keep a cursor."""
    serialise("sentences")
    if Sentence.objects.bulk_create(sentences):
        sentences_added.send(Sentence)


def cut_reviews(attempt: Attempt, review_ids: Sequence[int]) -> None:
    """Give those of the reviews that are not cut yet their sentences."""
    for first in range(0, len(review_ids), REVIEWS_A_TRANSACTION):
        uncut = Review.objects.filter(pk__in=review_ids[first : first + REVIEWS_A_TRANSACTION], is_cut=False)
        reviews = list(uncut)
        for review in reviews:
            review.cleaned = review.text if review.ready_made else clean(review.text)
            review.is_cut = True
        sentences = [new_sentence(review, cut) for review, cuts in _cuts(reviews) for cut in cuts]
        with attempt.writing():
            serialise("sentences")
            ours = set(uncut.select_for_update().values_list("pk", flat=True))
            # An upsert, because bulk_update's CASE expression takes ten times as long.
            Review.objects.bulk_create(
                [review for review in reviews if review.pk in ours],
                update_conflicts=True,
                unique_fields=["id"],
                update_fields=["cleaned", "is_cut"],
            )
            add_sentences([sentence for sentence in sentences if sentence.review_id in ours])


def _cuts(reviews: Sequence[Review]) -> Iterator[tuple[Review, list[Cut]]]:
    chinese = []
    for review in reviews:
        if review.ready_made:
            yield review, [Cut(0, len(review.text), review.text)]
        elif language_of(review.cleaned) == "zh":
            chinese.append(review)
        else:
            yield review, cut_at_marks(review.cleaned)
    if chinese:
        yield from zip(chinese, current_segmenter().cut([review.cleaned for review in chinese]), strict=True)


@cache
def _segmenter(folder: Path) -> "Segmenter":
    from corpus.encoder.segmenter import Segmenter

    return Segmenter(folder, settings.COMPILED)
