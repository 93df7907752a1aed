"""Labels in and out, as files."""

from django.http.response import HttpResponseBase
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from annotation.exchange import exports
from annotation.exchange.importing import DEFAULT_CAMPAIGN, submit_labels
from annotation.exchange.label_files import read_labels
from annotation.exchange.meanings import MEANINGS
from annotation.models import Campaign
from corpus.downloads import attachment, download
from tipsmith.api.access import Call
from tipsmith.api.endpoints import endpoint
from tipsmith.api.inputs import Input, Row, Several, Upload, Values
from tipsmith.api.outputs import TABLE_TYPES
from tipsmith.api.resources.jobs import JobSerializer
from tipsmith.api.resources.labels import BLIND
from workspace.models import Job, Role

ZIP = "application/zip"


class LabelsFile(Upload):
    campaign = serializers.CharField(
        max_length=200,
        default=DEFAULT_CAMPAIGN,
        help_text=_("Answers imported under the same name are compared with each other."),
    )
    meaning = Several(
        child=serializers.RegexField(f"^.+=({'|'.join(MEANINGS)})$"),
        default=list,
        help_text=_("For each label name that is not ours: `NAME=yes`, `no`, `undecided`, `ignore` or `1` to `8`."),
    )


class Scope(Input):
    campaign = Row(Campaign.objects.all(), default=None)


@endpoint(
    _("Import verdicts or answers made elsewhere"),
    Role.INSPECTOR,
    about=_("A table, MTips' workbook, Label Studio's JSON or one annotator's doccano file."),
    takes=LabelsFile,
    gives=JobSerializer,
    status=202,
)
def import_labels(request: Call, body: Values) -> Job:
    data, name = body["file"]
    mapping = dict(pair.rsplit("=", 1) for pair in body["meaning"])
    return submit_labels([read_labels(data, name, body["encoding"])], request.user, mapping, body["campaign"])


@endpoint(_("Download verdicts"), Role.INSPECTOR, about=BLIND, query=Scope, downloads=TABLE_TYPES)
def export_verdicts(request: Call, kind: str, query: Values) -> HttpResponseBase:
    return download("verdicts", kind, *exports.verdict_table(request.user, **query))


@endpoint(_("Download verdicts in MTips' layout"), Role.INSPECTOR, about=BLIND, query=Scope, downloads=TABLE_TYPES)
def export_mtips(request: Call, kind: str, query: Values) -> HttpResponseBase:
    return download("mtips", kind, *exports.mtips_table(request.user, **query))


@endpoint(_("Download raw answers"), Role.INSPECTOR, about=BLIND, query=Scope, downloads=TABLE_TYPES)
def export_answers(request: Call, kind: str, query: Values) -> HttpResponseBase:
    return download("answers", kind, *exports.answer_table(request.user, **query))


@endpoint(_("Download splits by song for Hugging Face"), Role.INSPECTOR, about=BLIND, query=Scope, downloads=[ZIP])
def export_splits(request: Call, query: Values) -> HttpResponseBase:
    return attachment("splits", "zip", exports.splits_archive(request.user, **query), ZIP)
