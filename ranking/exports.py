"""Approved tips as a table."""

from collections.abc import Iterator

from django.db.models import Case, F, QuerySet, When

from ranking.judgements import yet_to_label
from ranking.models import Tip
from workspace.models import Person

COLUMNS = {
    "song_id": "song__external_id",
    "song": "song__title",
    "singer": "song__singer",
    "position": "position",
    "text": "text",
    "original": "sentence__text",
    "source_review": "sentence__review__text",
    "likes": "sentence__review__likes",
    "criterion": "shown_criterion",
    "model_version": "version__number",
    "approved_by": "decided_by__username",
    "approved_at": "decided_at",
}


def tip_rows(tips: QuerySet[Tip], reader: Person) -> Iterator[tuple[object, ...]]:
    """The model's suggestion is left out where the reader has yet to label the sentence."""
    shown = tips.annotate(shown_criterion=Case(When(yet_to_label(reader), then=None), default=F("criterion")))
    return shown.values_list(*COLUMNS.values()).iterator()
