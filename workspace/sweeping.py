"""Recover jobs whose worker or message was lost, and let each worker show that it is alive."""

import logging
import os
import socket
import time
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from workspace.jobs import publish
from workspace.models import Job, Worker

logger = logging.getLogger(__name__)
MAX_ATTEMPTS = 5
# A long queue is mostly waiting, not lost. Publishing only its head again recovers it without flooding the broker.
HEAD_OF_QUEUE = 50


def worker_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=timezone.now() - timedelta(seconds=settings.JOB_LEASE_SECONDS))


def reclaim() -> None:
    """Queue again the jobs whose lease ran out, or fail them once that has happened too often."""
    now = timezone.now()
    lapsed = Job.objects.filter(state=Job.State.RUNNING, lease_until__lt=now)
    if lapsed.exists():
        template = gettext_noop("The worker stopped %(count)s times during this job. It may be short of memory.")
        error = {"template": template, "values": {"count": MAX_ATTEMPTS}}
        lapsed.filter(failures__gte=MAX_ATTEMPTS - 1).update(state=Job.State.FAILED, error=error, finished_at=now)
        lapsed.update(state=Job.State.QUEUED, failures=F("failures") + 1, progress=0, step="")


def sweep(lanes: list[str]) -> None:
    reclaim()
    # A busy worker would only collect copies of messages that it has yet to read.
    if Job.objects.filter(state=Job.State.RUNNING, worker=worker_name()).exists():
        return
    now = timezone.now()
    overdue = now - timedelta(seconds=settings.JOB_LEASE_SECONDS / 6)
    for lane in lanes:
        head = Job.objects.filter(state=Job.State.QUEUED, lane=lane).order_by("pk")[:HEAD_OF_QUEUE]
        if unclaimed := [job for job in head if job.published_at < overdue]:
            Job.objects.filter(pk__in=[job.pk for job in unclaimed]).update(published_at=now)
            publish(unclaimed)


def keep_watch(lanes: list[str]) -> None:
    """Runs in a thread of every worker, for as long as the worker does."""
    while True:
        try:
            now = timezone.now()
            Worker.objects.update_or_create(name=worker_name(), defaults={"lanes": lanes, "seen_at": now})
            Worker.objects.filter(seen_at__lt=now - timedelta(hours=1)).delete()
            sweep(lanes)
        except DatabaseError as error:
            logger.warning("The sweep could not reach the database: %s", error)
            connection.close()
        time.sleep(settings.JOB_LEASE_SECONDS / 6)
