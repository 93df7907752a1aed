"""Each sentence's final label, for the desk, training and exports."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.models import Verdict
from annotation.signals import verdicts_changed
from corpus.models import Sentence
from workspace.locks import serialise
from workspace.models import Person


class Label(NamedTuple):
    """A verdict reached elsewhere. `is_tip` None is undecided."""

    sentence: Sentence
    is_tip: bool | None
    criteria: int = 0
    note: str = ""


def current_verdicts() -> QuerySet[Verdict]:
    """One verdict for each sentence that has any: an inspector's, else a unanimous one, else an imported one.

    Among equals the latest wins. Retired sentences have none. Undecided ones are included.
    """
    standing = Verdict.objects.filter(withdrawn_at=None)
    better = Q(source__gt=OuterRef("source")) | Q(source=OuterRef("source"), pk__gt=OuterRef("pk"))
    return standing.filter(~Exists(standing.filter(better, sentence=OuterRef("sentence"))), sentence__is_retired=False)


def decided_verdicts() -> QuerySet[Verdict]:
    return current_verdicts().filter(is_tip__isnull=False)


def training_verdicts() -> QuerySet[Verdict]:
    """What a model may learn from: decided, and not from the made-up sample."""
    return decided_verdicts().filter(sentence__song__is_sample=False).exclude(item__campaign__is_sample=True)


def merge_repeats(labels: Sequence[Label]) -> list[Label]:
    """One label a sentence: undecided if its repeats conflict on Q1, otherwise with all of their criteria."""
    merged: dict[int, Label] = {}
    for label in labels:
        first = merged.setdefault(label.sentence.pk, label)
        is_tip = first.is_tip if first.is_tip == label.is_tip else None
        criteria = first.criteria | label.criteria if is_tip else 0
        merged[label.sentence.pk] = first._replace(is_tip=is_tip, criteria=criteria)
    return list(merged.values())


@transaction.atomic
def import_verdicts(labels: Sequence[Label], by: Person | None) -> int:
    """Store a few hundred labels, one a sentence, in place of earlier imports'. Returns how many were news."""
    serialise("imported verdicts")
    labels = merge_repeats(labels)
    earlier = Verdict.objects.filter(source=Verdict.Source.IMPORTED, withdrawn_at=None)
    known = earlier.filter(sentence__in=[label.sentence for label in labels])
    unchanged = set(known.values_list("sentence", "is_tip", "criteria"))
    news = [label for label in labels if (label.sentence.pk, label.is_tip, label.criteria) not in unchanged]
    if news:
        sentence_ids = [label.sentence.pk for label in news]
        earlier.filter(sentence__in=sentence_ids).update(withdrawn_at=timezone.now())
        Verdict.objects.bulk_create(
            Verdict(source=Verdict.Source.IMPORTED, person=by, **label._asdict()) for label in news
        )
        song_ids = list({label.sentence.song_id for label in news})
        verdicts_changed.send(Verdict, sentence_ids=sentence_ids, song_ids=song_ids)
    return len(news)
