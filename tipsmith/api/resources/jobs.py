"""Background work."""

from typing import Any

import django_filters
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from tipsmith.api.access import Call
from tipsmith.api.endpoints import endpoint
from tipsmith.api.outputs import described
from workspace import jobs
from workspace.messages import translated
from workspace.models import Job
from workspace.views.jobs import MANAGERS


class JobSerializer(serializers.ModelSerializer):
    step = serializers.SerializerMethodField()
    result = serializers.SerializerMethodField()
    error = serializers.CharField(source="error_message", help_text=_("Why it failed."))

    class Meta:
        model = Job
        fields = ["id", "kind", "subject", "state", "progress", "step", "result", "error", "created_at", "finished_at"]
        extra_kwargs = described(subject=_("What it works on."), progress=_("From 0 to 1."))

    def get_step(self, job: Job) -> str:
        return job.step and gettext(job.step)

    def get_result(self, job: Job) -> dict[str, Any] | None:
        # Why a row was skipped is stored as a template, to be told in the reader's language.
        if not job.result or "skipped_rows" not in job.result:
            return job.result
        told = [
            {"row": skip["row"], "reason": translated(skip["template"], skip["values"])}
            for skip in job.result["skipped_rows"]
        ]
        return job.result | {"skipped_rows": told}


class JobFilters(django_filters.FilterSet):
    class Meta:
        model = Job
        fields = ["state", "kind"]


@endpoint(_("List your roles' jobs, newest first"), *MANAGERS, lists=JobSerializer, filters=JobFilters)
def list_jobs(request: Call) -> QuerySet[Job]:
    return jobs.managed_by(request.user).order_by("-pk")


@endpoint(_("Get a job"), *MANAGERS, gives=JobSerializer)
def get_job(request: Call, job: int) -> Job:
    return get_object_or_404(jobs.managed_by(request.user), pk=job)


@endpoint(_("Cancel a job"), *MANAGERS, gives=JobSerializer)
def cancel_job(request: Call, job: int) -> Job:
    jobs.cancel(get_object_or_404(jobs.managed_by(request.user), pk=job), request.user)
    return Job.objects.get(pk=job)


@endpoint(_("Try a failed or cancelled job again"), *MANAGERS, gives=JobSerializer)
def retry_job(request: Call, job: int) -> Job:
    jobs.retry(get_object_or_404(jobs.managed_by(request.user), pk=job), request.user)
    return Job.objects.get(pk=job)
