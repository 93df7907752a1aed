"""Asking for background work. `attempts` runs it, and `sweeping` recovers it."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from workspace.audit import audit
from workspace.errors import Conflict
from workspace.models import Job, Lane, Person, Role

logger = logging.getLogger(__name__)
TASK = "run_job"

Handler = TypeVar("Handler", bound=Callable[..., Any])


@dataclass(frozen=True)
class Kind:
    handler: Callable[..., Any]
    title: str
    lane: Lane
    role: Role


KINDS: dict[str, Kind] = {}


def job(name: str, title: str, lane: Lane, role: Role = Role.CURATOR) -> Callable[[Handler], Handler]:
    """Register `handler(attempt, **arguments)` from an app's `tasks` module. People with `role` may manage it."""

    def register(handler: Handler) -> Handler:
        KINDS[name] = Kind(handler, title, lane, role)
        return handler

    return register


def managed_by(person: Person) -> QuerySet[Job]:
    """The jobs that this person may see, cancel and retry."""
    return Job.objects.filter(kind__in=[name for name, kind in KINDS.items() if person.holds(Role.ADMIN, kind.role)])


@transaction.atomic
def enqueue(
    kind: str, *, key: str = "", subject: str = "", lane: Lane | None = None, by: Person | None = None, **arguments: Any
) -> Job:
    """Write the job in the caller's transaction and publish it on commit.

    A job with the same key and arguments that still waits in the lane is returned in place of a second one.
    """
    lane = lane or KINDS[kind].lane
    # The lock keeps a worker from starting that job before it can see what the caller is writing.
    waiting = Job.objects.select_for_update().filter(kind=kind, key=key, lane=lane, state=Job.State.QUEUED)
    if key and (same := next((other for other in waiting if other.arguments == arguments), None)):
        return same
    new = Job.objects.create(kind=kind, key=key, subject=subject, lane=lane, arguments=arguments, created_by=by)
    transaction.on_commit(lambda: publish([new]))
    return new


def publish(jobs: Iterable[Job]) -> None:
    """Tell the workers. Failure is no loss, since the sweep publishes whatever stays unclaimed."""
    try:
        for job in jobs:
            import_string(settings.CELERY_APP).send_task(TASK, args=[job.pk], queue=job.lane)
    except Exception as error:
        logger.warning("The broker cannot be reached, so jobs wait for the next sweep: %s", error)


@transaction.atomic
def cancel(job: Job, by: Person | None) -> None:
    """A running job stops at its next progress report, and can commit nothing more."""
    if not Job.objects.filter(pk=job.pk, state__in=Job.OPEN).update(
        state=Job.State.CANCELLED, finished_at=timezone.now()
    ):
        raise Conflict("This job has already ended.")
    audit(by, "Cancelled job %(number)s.", number=job.pk)


@transaction.atomic
def retry(job: Job, by: Person | None) -> None:
    if not Job.objects.filter(pk=job.pk, state__in=[Job.State.FAILED, Job.State.CANCELLED]).update(
        state=Job.State.QUEUED, failures=0, error=None, progress=0, step="", finished_at=None
    ):
        raise Conflict("Only a failed or cancelled job can be tried again.")
    audit(by, "Tried job %(number)s again.", number=job.pk)
    transaction.on_commit(lambda: publish([job]))
