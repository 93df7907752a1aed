import errno
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from workspace import attempts, jobs, sweeping
from workspace.audit import audit
from workspace.errors import Conflict, Refusal
from workspace.models import AuditEntry, Job, Lane, Role

pytestmark = pytest.mark.django_db


@pytest.fixture
def job_that(monkeypatch):
    def enqueue(handler, **options):
        monkeypatch.setitem(jobs.KINDS, "test", jobs.Kind(handler, "Testing", Lane.PROMPT, Role.CURATOR))
        return jobs.enqueue("test", **options)

    return enqueue


def write_once(attempt):
    with attempt.writing():
        audit(None, "worked")
        attempt.finish({"rows": 1})


def results():
    return AuditEntry.objects.filter(template="worked").count()


def ran(job):
    attempts.run(job.pk)
    return Job.objects.get(pk=job.pk)


def let_leases_lapse():
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    sweeping.reclaim()


def test_a_message_delivered_twice_runs_the_job_once(job_that):
    job = job_that(write_once)
    ran(job)
    assert (ran(job).state, ran(job).result, results()) == ("done", {"rows": 1}, 1)


def test_a_job_is_neither_kept_nor_published_when_its_transaction_fails(job_that, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks() as published, pytest.raises(ZeroDivisionError), transaction.atomic():
        job_that(write_once)
        raise ZeroDivisionError
    assert (Job.objects.count(), published) == (0, [])


def test_the_same_work_is_queued_once_until_it_starts(job_that):
    first = job_that(write_once, key="song:1")
    assert job_that(write_once, key="song:1") == first
    assert job_that(write_once, key="song:2") != first
    ran(first)
    assert job_that(write_once, key="song:1") != first


def test_a_worker_that_lost_its_lease_commits_nothing(job_that):
    def overtaken(attempt):
        if attempt.job.attempt == 1:
            let_leases_lapse()
            attempts.run(attempt.job.pk)
        write_once(attempt)

    job = ran(job_that(overtaken))
    assert (job.state, job.attempt, results()) == ("done", 2, 1)


def test_a_cancelled_job_commits_nothing(job_that):
    def cancelled(attempt):
        jobs.cancel(attempt.job, None)
        write_once(attempt)

    assert (ran(job_that(cancelled)).state, results()) == ("cancelled", 0)


def test_a_job_that_keeps_killing_its_worker_fails_after_five_attempts(job_that):
    job, states = job_that(write_once), []
    for _ in range(5):
        Job.objects.update(state=Job.State.RUNNING)
        let_leases_lapse()
        states.append(Job.objects.get().state)
    assert states == ["queued"] * 4 + ["failed"]
    jobs.retry(job, None)
    assert ran(job).state == "done"


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (Refusal("Too few labels: %(count)s.", count=3), "Too few labels: 3."),
        (OSError(errno.ENOSPC, "No space left on device"), "The disk is full"),
        (KeyError("a review's text"), "The job broke (KeyError)."),
    ],
)
def test_a_failure_is_shown_with_a_button_to_try_again(job_that, client_for, error, message):
    def fail(attempt):
        raise error

    job = ran(job_that(fail))
    page = client_for("curator").get(f"/jobs/{job.pk}/").text
    assert message in page
    assert f"/jobs/{job.pk}/retry/" in page


def test_a_finished_job_cannot_be_run_again_by_retrying(job_that):
    with pytest.raises(Conflict):
        jobs.retry(ran(job_that(write_once)), None)


def test_the_sweep_publishes_only_jobs_left_unclaimed(job_that, monkeypatch):
    lost, _fresh = job_that(write_once), job_that(write_once)
    Job.objects.filter(pk=lost.pk).update(published_at=timezone.now() - timedelta(minutes=1))
    published = []
    monkeypatch.setattr(sweeping, "publish", published.extend)
    sweeping.sweep([Lane.PROMPT])
    sweeping.sweep([Lane.PROMPT])
    assert published == [lost]


def test_a_job_belongs_to_its_role_and_the_admin(job_that, client_for):
    url = f"/jobs/{job_that(write_once).pk}/"
    assert [client_for(role).get(url).status_code for role in ["curator", "admin", "inspector"]] == [200, 200, 404]
