"""Imports and their undoing take turns: one must not count as a duplicate what another may yet take back."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection
from django.utils.translation import gettext_noop

from workspace.attempts import Attempt
from workspace.locks import serialise
from workspace.models import Job
from workspace.sweeping import reclaim

_WAITING = gettext_noop("Waiting for another import")


def take_turn(attempt: Attempt) -> None:
    """Return once it is this job's turn.

    The jobs that take turns have keys that start with "import:". One that runs holds the turn by being at any step
    but waiting, so the turn ends with the job, however that ends.
    """
    running = Job.objects.filter(key__startswith="import:", state=Job.State.RUNNING)
    while True:
        with attempt.writing():
            serialise("imports")
            if not running.exclude(pk=attempt.job.pk).exclude(step__in=["", _WAITING]).exists():
                attempt.progress(0, gettext_noop("Starting"))
                return
        attempt.progress(0, _WAITING)
        time.sleep(0.5)
        reclaim()


@contextmanager
def one_batch(attempt: Attempt) -> Iterator[None]:
    """One of a long run of transactions. SQLite's other writers poll rather than queue, so they need a gap."""
    with attempt.writing():
        started = time.monotonic()
        yield
    if connection.vendor == "sqlite":
        time.sleep((time.monotonic() - started) / 2)
