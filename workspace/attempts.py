"""One worker's attempt at a job: claim it, keep the lease, and write only while the attempt is still its own."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction
from django.db.models import F, Max, QuerySet
from django.utils import timezone

from workspace import jobs
from workspace.errors import Refusal
from workspace.messages import as_refusal, storable
from workspace.models import Job
from workspace.sweeping import reclaim, worker_name

logger = logging.getLogger(__name__)
REPORT_EVERY_SECONDS = 0.5


class Abandoned(Exception):
    """The job was cancelled, or another worker has taken it over."""


class Attempt:
    """What a job's handler is given. A handler may be killed anywhere and run again, so it must be repeatable."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.reported_at = time.monotonic()
        self._step = ""

    def progress(self, fraction: float, step: str = "") -> None:
        """Report how far the work is; `step` is marked with `gettext_noop`. Cheap enough for any loop."""
        if (step and step != self._step) or time.monotonic() - self.reported_at > REPORT_EVERY_SECONDS:
            self._step = step or self._step
            self._write(progress=fraction, step=self._step)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that only starts, and so only commits, while the attempt is still this worker's."""
        with transaction.atomic():
            self._write(lease_until=_lease_end())
            yield

    def finish(self, result: Any = None) -> None:
        """Mark the job done. Inside `writing()` that commits with the work, which thus happens exactly once."""
        self._write(state=Job.State.DONE, result=result, progress=1, step="", finished_at=timezone.now())

    def fail(self, refusal: Refusal) -> None:
        self.row().update(state=Job.State.FAILED, error=storable(refusal), finished_at=timezone.now())
        logger.warning("Job %s (%s) failed: %s", self.job.pk, self.job.kind, refusal)

    def row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=Job.State.RUNNING)

    def _write(self, **changes: Any) -> None:
        if not self.row().update(**changes):
            raise Abandoned
        self.reported_at = time.monotonic()


def run(job_id: int) -> None:
    """Run the job if it is still unclaimed; a message delivered twice therefore does nothing."""
    if not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()
    with transaction.atomic():
        if not Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
            state=Job.State.RUNNING,
            attempt=F("attempt") + 1,
            worker=worker_name(),
            started_at=timezone.now(),
            lease_until=_lease_end(),
        ):
            return
        attempt = Attempt(Job.objects.get(pk=job_id))
    ended = threading.Event()
    threading.Thread(target=_keep_lease, args=[attempt, ended], daemon=True).start()
    try:
        _carry_out(attempt)
    finally:
        ended.set()


def run_here(wanted: QuerySet[Job]) -> None:
    """Work through `wanted`, and the jobs that join it meanwhile, side by side with any workers that are up."""
    while states := dict(wanted.filter(state__in=Job.OPEN).order_by("pk").values_list("pk", "state")):
        queued = [pk for pk, state in states.items() if state == Job.State.QUEUED]
        for pk in queued:
            run(pk)
        if not queued:
            time.sleep(0.2)
            reclaim()


def finish_here(*keys: str) -> None:
    """For commands: see the jobs with these keys through, and refuse as the first of them to fail did.

    Running a command again is its retry button, so the latest job of each kind is tried again if it had stopped.
    """
    started, wanted = timezone.now(), Job.objects.filter(key__in=keys)
    stopped = wanted.filter(state__in=[Job.State.FAILED, Job.State.CANCELLED]).order_by("pk")
    for job in stopped.filter(pk__in=wanted.values("kind").annotate(latest=Max("pk")).values("latest")):
        jobs.retry(job, None)
    run_here(wanted)
    if first := stopped.filter(finished_at__gte=started).first():
        if first.error:
            raise Refusal("%(why)s", why=first.error_message)
        raise Refusal("Job %(number)s was cancelled.", number=first.pk)


def _carry_out(attempt: Attempt) -> None:
    job, started = attempt.job, time.monotonic()
    try:
        result = jobs.KINDS[job.kind].handler(attempt, **job.arguments)
        if attempt.row().exists():
            attempt.finish(result)
        logger.info("Job %s (%s) took %.1f s", job.pk, job.kind, time.monotonic() - started)
    except Abandoned:
        logger.info("Job %s (%s) was cancelled or taken over", job.pk, job.kind)
    except Exception as error:
        if refusal := as_refusal(error):
            attempt.fail(refusal)
            return
        logger.exception("Job %s (%s) broke", job.pk, job.kind)
        # When the database itself was the trouble, the lease runs out and the sweep tries again.
        if not isinstance(error, OperationalError | InterfaceError):
            attempt.fail(Refusal("The job broke (%(error)s). The worker's log has more.", error=type(error).__name__))


def _keep_lease(attempt: Attempt, ended: threading.Event) -> None:
    while not ended.wait(settings.JOB_LEASE_SECONDS / 4):
        try:
            if time.monotonic() - attempt.reported_at > settings.JOB_STALL_SECONDS:
                attempt.fail(Refusal("The job made no progress for too long and was stopped."))
                # Nothing else can stop a thread that is stuck in native code. The supervisor starts a new worker.
                os._exit(1)
            attempt.row().update(lease_until=_lease_end())
        except DatabaseError as error:
            logger.warning("Could not renew the lease of job %s: %s", attempt.job.pk, error)
        finally:
            connection.close()


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)
