"""Celery delivers a job's id and nothing else; the Job row is the record."""

import threading
import warnings

from celery import Celery, signals
from celery.exceptions import SecurityWarning
from django.conf import settings
from kombu.transport import sqlalchemy

from workspace import attempts, jobs, sweeping

# This transport refuses the interval as an option, and its default adds up to a second to every job.
sqlalchemy.Transport.polling_interval = 0.2

app = Celery("tipsmith", broker=settings.BROKER_URL, fixups=[])
app.conf.update(
    task_ignore_result=True,
    # With a limit, one acknowledgement lost in a broker outage uses it up and the worker never reads again.
    # No limit is needed: the solo pool runs each message before it fetches the next.
    worker_prefetch_multiplier=0,
    # A publisher gives up at once, since the sweep delivers what it could not. A worker waits for the broker.
    task_publish_retry=False,
    broker_transport_options={"max_retries": 0},
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_channel_error_retry=True,
    worker_enable_remote_control=False,
)
app.task(attempts.run, name=jobs.TASK)


@signals.setup_logging.connect
def keep_django_logging(**_: object) -> None:
    """Celery leaves logging alone when this signal has a receiver."""


def work(lanes: list[str]) -> None:
    """Run the jobs of `lanes`, one at a time, in this process: torch and ONNX Runtime do not survive a fork."""
    # The warning about running as root concerns pickled messages and a --uid option, and we have neither.
    warnings.simplefilter("ignore", SecurityWarning)
    threading.Thread(target=sweeping.keep_watch, args=[lanes], daemon=True).start()
    app.Worker(
        pool="solo",
        concurrency=1,
        queues=lanes,
        quiet=True,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
        redirect_stdouts=False,
    ).start()
