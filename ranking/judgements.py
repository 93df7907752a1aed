"""The team's verdicts, by wording: a verdict on one sentence holds for its duplicates in the same song."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from annotation.blindness import open_to
from annotation.verdicts import decided_verdicts
from corpus.models import Sentence
from workspace.models import Person


class Judgement(NamedTuple):
    sentence_id: int
    is_tip: bool
    criteria: int


def judgements_of(song_id: int, wordings: Collection[int]) -> dict[int, Judgement]:
    """For those of these fingerprints that have a verdict, the one of most authority, and then the latest."""
    sentences = Sentence.objects.filter(song=song_id, fingerprint__in=wordings)
    verdicts = decided_verdicts().filter(sentence__in=sentences).order_by("source", "pk")
    rows = verdicts.values_list("sentence__fingerprint", "sentence", "is_tip", "criteria")
    return {wording: Judgement(sentence, bool(is_tip), criteria) for wording, sentence, is_tip, criteria in rows}


def wordings_judged_tips(song_id: int) -> set[int]:
    verdicts = decided_verdicts().filter(sentence__song=song_id, is_tip=True)
    return set(verdicts.values_list("sentence__fingerprint", flat=True))


def yet_to_label(person: Person) -> Exists:
    """A condition on tips: the person may still be asked about its wording, and so must not see its scores."""
    # A join would have SQLite go through the whole campaign for each tip.
    alike = Sentence.objects.filter(song=OuterRef(OuterRef("song")), fingerprint=OuterRef(OuterRef("fingerprint")))
    return Exists(open_to(person).filter(sentence__in=alike))


def retired_wordings(song_id: int, wordings: Collection[int]) -> set[int]:
    """Those of these fingerprints whose sentence an inspector has excluded or cut again."""
    # Cutting again may only trim a mark, which leaves the wording as it was.
    successor = Sentence.objects.filter(
        review=OuterRef("review"), fingerprint=OuterRef("fingerprint"), is_retired=False
    )
    retired = Sentence.objects.filter(
        ~Exists(successor.filter(pk__gt=OuterRef("pk"))), song=song_id, fingerprint__in=wordings, is_retired=True
    )
    return set(retired.values_list("fingerprint", flat=True))
