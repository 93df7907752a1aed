"""Importing and exporting labels. The files stay in the browser while their label names are mapped."""

from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _
from django_htmx.http import HttpResponseClientRedirect

from annotation.criteria import CRITERIA
from annotation.exchange import meanings
from annotation.exchange.exports import TABLES, splits_archive
from annotation.exchange.importing import DEFAULT_CAMPAIGN, submit_labels
from annotation.exchange.label_files import LabelFile, read_labels
from annotation.models import Campaign
from corpus.downloads import attachment, download
from corpus.files.cells import storable
from corpus.files.limits import check_file_size
from corpus.forms import FileForm
from workspace.access import Request, allow
from workspace.errors import Refusal
from workspace.messages import translated
from workspace.models import Job, Role
from workspace.pages import refusals_on


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class LabelsForm(forms.Form):
    uploads = forms.Field(label=_("Files"), widget=FilesInput)
    encoding = FileForm.base_fields["encoding"]
    campaign = forms.CharField(
        label=_("Campaign for answers"),
        help_text=_("Answers imported under the same name are compared with each other."),
        max_length=200,
        initial=_(DEFAULT_CAMPAIGN),
    )

    def read(self) -> list[LabelFile]:
        check_file_size(sum(upload.size for upload in self.cleaned_data["uploads"]))
        files = []
        for upload in self.cleaned_data["uploads"]:
            name = storable(upload.name)
            try:
                files.append(read_labels(upload.read(), name, self.cleaned_data["encoding"]))
            except Refusal as refusal:
                raise Refusal("%(name)s: %(reason)s", name=name, reason=refusal) from refusal
        return files


@allow(Role.INSPECTOR)
def import_labels(request: Request) -> HttpResponse:
    form = LabelsForm(request.POST, request.FILES) if request.method == "POST" else LabelsForm()
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        with refusals_on(form):
            files = form.read()
            mapping = dict(zip(request.POST.getlist("name"), request.POST.getlist("meaning"), strict=False))
            unknown = meanings.unknown_names(files)
            if all(mapping.get(name) for name in unknown):
                job = submit_labels(files, request.user, mapping, form.cleaned_data["campaign"])
                response = redirect("annotation:imported_labels", job.pk)
                return HttpResponseClientRedirect(response["Location"]) if request.htmx else response
            context["names"] = [(name, mapping.get(name) or meanings.likely_meaning(name)) for name in unknown]
            context["meanings"] = _meaning_choices()
    template = "annotation/label_names.html" if request.htmx else "annotation/import_labels.html"
    return render(request, template, context)


@allow(Role.INSPECTOR)
def imported_labels(request: Request, job: int) -> HttpResponse:
    found = get_object_or_404(Job, pk=job, kind="annotation.import")
    skipped = found.result["skipped_rows"] if found.result else []
    skips = [(f"{skip['file']}: {skip['row']}", translated(skip["template"], skip["values"])) for skip in skipped]
    return render(request, "annotation/imported_labels.html", {"job": found, "skips": skips})


@allow(Role.INSPECTOR)
def export(request: Request) -> HttpResponseBase:
    what, wanted = request.GET.get("what", "verdicts"), request.GET.get("campaign", "")
    campaign = get_object_or_404(Campaign, pk=wanted if wanted.isdecimal() else 0) if wanted else None
    name = f"{what}-{campaign.name}" if campaign else what
    if what == "splits":
        return attachment(name, "zip", splits_archive(request.user, campaign), "application/zip")
    if what not in TABLES:
        raise Http404
    return download(name, request.GET.get("format", "csv"), *TABLES[what](request.user, campaign))


def _meaning_choices() -> list[tuple[str, str]]:
    return [
        (meanings.YES, gettext("Is a tip")),
        (meanings.NO, gettext("Is not a tip")),
        (meanings.UNDECIDED, gettext("Undecided")),
        *((str(c.number), f"{c.number} {c.name_in(get_language() or '')}") for c in CRITERIA),
        (meanings.IGNORED, gettext("Ignore this label")),
    ]
