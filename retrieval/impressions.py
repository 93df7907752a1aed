"""Named impressions, which the team shares and each mark improves."""

from django.db import transaction
from django.utils import timezone

from corpus.files.cells import storable
from corpus.models import Sentence
from retrieval.models import Impression, Mark
from retrieval.query import Query
from workspace.audit import audit
from workspace.errors import Conflict, Refusal
from workspace.locks import serialise
from workspace.models import Person

LONGEST_NAME = 100


@transaction.atomic
def save_impression(name: str, query: Query, by: Person) -> Impression:
    """Keep the query's words and marks. Its filters and method are for each person to choose."""
    if not query.text:
        raise Refusal("Give some words to search for.")
    impression = Impression.objects.create(name=_free(name), words=query.text, created_by=by)
    marks = query.all_marks
    Mark.objects.bulk_create(
        Mark(impression=impression, sentence_id=pk, fits=marks[pk], person=by)
        for pk in Sentence.objects.filter(pk__in=list(marks)).values_list("pk", flat=True)
    )
    audit(by, "Saved the impression “%(name)s”.", name=impression)
    return impression


@transaction.atomic
def mark(impression: Impression, sentence: Sentence, fits: bool | None, by: Person) -> None:
    """Say whether the sentence fits; None takes the mark away. The latest word stands, whoever gave it."""
    _hold(impression)
    if fits is None:
        impression.marks.filter(sentence=sentence).delete()
    else:
        impression.marks.update_or_create(
            sentence=sentence, defaults={"fits": fits, "person": by, "at": timezone.now()}
        )


@transaction.atomic
def rename(impression: Impression, name: str, by: Person) -> None:
    _hold(impression)
    before, impression.name = impression.name, _free(name, impression)
    impression.save(update_fields=["name"])
    audit(by, "Renamed the impression “%(before)s” to “%(name)s”.", before=before, name=impression)


@transaction.atomic
def delete_impression(impression: Impression, by: Person) -> None:
    _hold(impression)
    audit(by, "Deleted the impression “%(name)s”.", name=impression)
    impression.delete()


def _hold(impression: Impression) -> None:
    serialise("impressions")
    if not Impression.objects.filter(pk=impression.pk).exists():
        raise Conflict("Someone has deleted this impression.")


def _free(name: str, owner: Impression | None = None) -> str:
    name = " ".join(storable(name).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal("An impression's name is 1 to %(longest)s characters long.", longest=LONGEST_NAME)
    serialise("impressions")
    if Impression.objects.filter(name=name).first() not in (None, owner):
        raise Conflict("There is already an impression called “%(name)s”. Choose another name.", name=name)
    return name
