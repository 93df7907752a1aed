"""Jobs, workers and the audit log."""

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from workspace import jobs
from workspace.access import Request, allow
from workspace.models import AuditEntry, Job, Lane, Role
from workspace.pages import page_of
from workspace.sweeping import live_workers

MANAGERS = (Role.CURATOR, Role.INSPECTOR, Role.ADMIN)


def _status(request: Request, pk: int) -> HttpResponse:
    job = get_object_or_404(jobs.managed_by(request.user), pk=pk)
    response = render(request, "workspace/job.html", {"job": job})
    return trigger_client_event(response, "job-done", {"id": pk}) if job.state == Job.State.DONE else response


@allow(*MANAGERS)
def job_list(request: Request) -> HttpResponse:
    visible, state = jobs.managed_by(request.user), request.GET.get("state", "")
    counts = dict(visible.values_list("state").annotate(Count("pk")))
    workers = list(live_workers())
    context = {
        "page": page_of(request, (visible.filter(state=state) if state else visible).order_by("-pk"), 25),
        "state": state,
        "states": [(value, label, counts.get(value, 0)) for value, label in Job.State.choices],
        "lanes": [(lane.label, [worker for worker in workers if lane in worker.lanes]) for lane in Lane],
    }
    return render(request, "workspace/jobs.html", context)


@allow(*MANAGERS)
def job_status(request: Request, pk: int) -> HttpResponse:
    return _status(request, pk)


@allow(*MANAGERS)
@require_POST
def cancel_job(request: Request, pk: int) -> HttpResponse:
    jobs.cancel(get_object_or_404(jobs.managed_by(request.user), pk=pk), request.user)
    return _status(request, pk)


@allow(*MANAGERS)
@require_POST
def retry_job(request: Request, pk: int) -> HttpResponse:
    jobs.retry(get_object_or_404(jobs.managed_by(request.user), pk=pk), request.user)
    return _status(request, pk)


@allow(Role.ADMIN)
def audit_log(request: Request) -> HttpResponse:
    entries = AuditEntry.objects.select_related("person").order_by("-pk")
    return render(request, "workspace/audit.html", {"page": page_of(request, entries)})
