"""Take an import back: hide it at once, then remove its rows in short transactions."""

import json
from collections.abc import Iterator, Sequence

from django.db import connection, models, transaction
from django.db.models import ProtectedError
from django.utils.translation import gettext_noop

from corpus.importing.turns import one_batch
from corpus.models import Import, Review, Song
from corpus.signals import songs_changed
from workspace import jobs, stored
from workspace.attempts import Attempt
from workspace.audit import audit
from workspace.errors import Conflict
from workspace.locks import serialise
from workspace.models import Job, Person

ROWS_A_TRANSACTION = 200

_RESTORE_LIKES = "UPDATE corpus_review SET likes = %s WHERE id = %s AND likes = %s"


def undo_import(record: Import, by: Person | None) -> None:
    """Remove an import's reviews and new songs and put back the likes that it changed; or drop it if it is not done."""
    if is_worked_on(record):
        raise Conflict("Someone has worked on this import's sentences, so it can no longer be undone.")
    with transaction.atomic():
        # The job's row is locked first, as in the job's own transactions.
        unfinished = Job.objects.select_for_update().filter(key=f"import:{record.pk}", state__in=Job.OPEN)
        for job in unfinished:
            jobs.cancel(job, by)
        undoable = Import.objects.filter(pk=record.pk).exclude(state=Import.State.UNDONE)
        if not undoable.update(state=Import.State.UNDONE, has_strays=True, job=tidy_later(by)):
            raise Conflict("This import is already undone.")
        Song.with_strays.filter(source=record).filter(_has_other_reviews(record)).update(source=None)
        stored.delete(record.rows_file)
        audit(by, "Undid the import of “%(name)s”.", name=record.name)


def is_worked_on(record: Import) -> bool:
    """Whether anything that holds people's work, such as a campaign or a decided tip, rests on its reviews."""
    # Asked from the side of the work, of which there is far less than of reviews.
    reviews = Review.with_strays.filter(source=record)
    return any(
        model._base_manager.filter(models.Exists(reviews.filter(pk=models.OuterRef(path)))).exists()
        for model, path in _guards(Review)
    )


def is_in_use(model: type[models.Model]) -> models.Q:
    """A condition that people's work rests on a row of the model."""
    uses = (other._base_manager.filter(**{path: models.OuterRef("pk")}) for other, path in _guards(model))
    return models.Q(*map(models.Exists, uses), _connector=models.Q.OR)


def tidy_later(by: Person | None = None) -> Job:
    return jobs.enqueue("corpus.tidy", key="import:strays", by=by)


def remove_strays(attempt: Attempt) -> None:
    """Remove what undone, cancelled and killed imports have left. Call it only during the job's turn."""
    for record in Import.objects.filter(has_strays=True).order_by("-pk"):
        _restore_likes(attempt, record)
        _remove(attempt, Review.with_strays.filter(source=record))
        Song.with_strays.filter(source=record).filter(_has_other_reviews(record)).update(source=None)
        _remove(attempt, Song.with_strays.filter(source=record))
        for first in range(0, len(record.song_ids), ROWS_A_TRANSACTION):
            _recount(attempt, record.song_ids[first : first + ROWS_A_TRANSACTION])
        with attempt.writing():
            Import.objects.filter(pk=record.pk).update(has_strays=False)


def _guards(model: type[models.Model], path: str = "") -> Iterator[tuple[type[models.Model], str]]:
    """Each model whose rows forbid deleting a row of `model`, with the lookup that leads from it to that row."""
    for relation in model._meta.get_fields(include_hidden=True):
        if not isinstance(relation, models.ManyToOneRel):
            continue
        lookup = f"{relation.field.name}__{path}".removesuffix("__")
        if relation.on_delete is models.PROTECT:
            yield relation.related_model, lookup
        elif relation.on_delete is models.CASCADE and relation.related_model is not model:
            yield from _guards(relation.related_model, lookup)


def _has_other_reviews(record: Import) -> models.Exists:
    return models.Exists(Review.with_strays.filter(song=models.OuterRef("pk")).exclude(source=record))


def _restore_likes(attempt: Attempt, record: Import) -> None:
    """Likes that a later import changed again stay as they are."""
    for name in sorted(stored.names(record.likes_file), reverse=True):
        attempt.progress(0, gettext_noop("Restoring likes"))
        changes = json.loads(stored.read(name))
        with one_batch(attempt), connection.cursor() as cursor:
            cursor.executemany(_RESTORE_LIKES, [(before, pk, after) for pk, before, after in changes])
            stored.delete(name)


def _remove(attempt: Attempt, strays: models.QuerySet[Review] | models.QuerySet[Song]) -> None:
    ids = list(strays.order_by("pk").values_list("pk", flat=True))
    for first in range(0, len(ids), ROWS_A_TRANSACTION):
        attempt.progress(first / len(ids), gettext_noop("Removing reviews"))
        batch = strays.model._base_manager.filter(pk__in=ids[first : first + ROWS_A_TRANSACTION]).only("pk")
        with one_batch(attempt):
            serialise("sentences")
            try:
                batch.delete()
            except ProtectedError:
                # Someone began work between the check and now. Their rows stay, and belong to no import.
                for row in batch:
                    try:
                        row.delete()
                    except ProtectedError:
                        batch.filter(pk=row.pk).update(source=None)


def _recount(attempt: Attempt, song_ids: Sequence[int]) -> None:
    songs = Song.with_strays.filter(pk__in=song_ids)
    count = Review.objects.filter(song=models.OuterRef("pk")).values(count=models.Func("pk", function="COUNT"))
    with one_batch(attempt):
        serialise("songs")
        if songs.update(review_count=models.Subquery(count)):
            songs_changed.send(Song, song_ids=list(songs.values_list("pk", flat=True)), by=attempt.job.created_by)
