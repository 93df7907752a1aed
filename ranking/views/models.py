from collections.abc import Iterator
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from ranking import retraining
from ranking.engine.metrics import CUTOFFS
from ranking.labels import label_counts
from ranking.models import STYLE
from ranking.precision_plot import precision_plot
from ranking.scheduling import RETRAIN
from workspace import versions
from workspace.access import Request, allow
from workspace.errors import Refusal
from workspace.messages import message_of
from workspace.models import Job, ModelVersion, Role


@allow(Role.CURATOR)
def models(request: Request) -> HttpResponse:
    live = versions.current(STYLE)
    every = list(ModelVersion.objects.filter(kind=STYLE).select_related("created_by").order_by("-number"))
    trained = [version for version in every if version.number]
    asked = (version for version in trained if str(version.number) == request.GET.get("version"))
    shown = next(asked, trained[0] if trained else None)
    job = Job.objects.filter(kind=RETRAIN).order_by("pk").last()
    verdicts, decisions = label_counts()
    context: dict[str, Any] = {
        "live": live,
        "versions": every,
        "shown": shown,
        "job": job if job and job.state != Job.State.DONE else None,
        "verdicts": verdicts,
        "decisions": decisions,
    }
    if shown:
        report = shown.report
        context |= {
            "former": next(version for version in every if version.number == report["compared_with"]),
            "comparison": list(_comparison(report["former"], report["candidate"])),
            "plot": precision_plot({name: report[name]["precision"] for name in ("former", "candidate")}),
        }
    return render(request, "ranking/models.html", context)


@allow(Role.CURATOR)
@require_POST
def retrain(request: Request) -> HttpResponse:
    try:
        retraining.start_retraining(request.user)
    except Refusal as refusal:
        messages.warning(request, message_of(refusal))
    return redirect("ranking:models")


@allow(Role.CURATOR)
@require_POST
def promote(request: Request, number: int) -> HttpResponse:
    retraining.promote(get_object_or_404(ModelVersion, kind=STYLE, number=number), request.user)
    return redirect("ranking:models")


@allow(Role.CURATOR)
@require_POST
def roll_back(request: Request, number: int) -> HttpResponse:
    retraining.roll_back(request.user, number)
    return redirect("ranking:models")


def _comparison(former: dict[str, Any], candidate: dict[str, Any]) -> Iterator[tuple[str, Any, Any, float | None]]:
    rows = [(f"p@{k}", former["precision"][k - 1], candidate["precision"][k - 1]) for k in CUTOFFS]
    names = {"distinct_1": "Distinct-1", "distinct_2": "Distinct-2", "ordered": _("Tips scored above non-tips")}
    for name, before, after in rows + [(name, former[key], candidate[key]) for key, name in names.items()]:
        yield name, before, after, None if None in (before, after) else round(after - before, 1)
