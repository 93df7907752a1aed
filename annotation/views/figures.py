"""A campaign's agreement, and the data set's tables."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from annotation import charts
from annotation.agreement import agreement_of, answers_stamp
from annotation.criteria import CRITERIA
from annotation.dataset import Tally, dataset_verdicts, tally
from annotation.models import Campaign, Verdict
from workspace.access import Request, allow
from workspace.models import Role

# The page asks for news every few seconds, and less often in a campaign whose figures take longer to compute.
_SECONDS_BETWEEN_POLLS = 3
_ANSWERS_A_SECOND_MORE = 20_000


@allow(Role.INSPECTOR)
def agreement(request: Request, campaign: int) -> HttpResponse:
    shown, stamp = get_object_or_404(Campaign, pk=campaign), answers_stamp()
    if request.htmx and request.GET.get("seen") == stamp:
        return HttpResponse(status=204)
    figures = agreement_of(shown, request.user, all_items=request.GET.get("items") == "all")
    summary = figures.summary
    context = {
        "campaign": shown,
        "figures": figures,
        "summary": summary,
        "stamp": stamp,
        "poll": _SECONDS_BETWEEN_POLLS + summary.answers // _ANSWERS_A_SECOND_MORE,
        "ticks": charts.TICKS,
        "timeline": charts.timeline(figures.periods),
        "annotators": [(one, figures.habits[one.number], summary.change_without(one)) for one in summary.annotators],
        "pairs": charts.pair_map(summary),
        "confusion": charts.confusion_map(summary),
        "most_confused": charts.most_confused(summary),
    }
    return render(request, "annotation/figures.html" if request.htmx else "annotation/agreement.html", context)


@allow(Role.INSPECTOR)
def dataset(request: Request) -> HttpResponse:
    verdicts, source = dataset_verdicts(request.user), request.GET.get("source", "")
    if source == "team":
        verdicts = verdicts.exclude(source=Verdict.Source.IMPORTED)
    elif source == "imported":
        verdicts = verdicts.filter(source=Verdict.Source.IMPORTED)
    genres, whole = tally(verdicts)
    longest = max((max(genre.review_length or 0, genre.tip_length or 0) for genre in genres), default=1)
    context = {
        "source": source,
        "sources": [("", _("All")), ("team", _("Labelled here")), ("imported", _("Imported"))],
        "genres": genres,
        "whole": whole,
        "shares": _shares(genres, whole) if whole.tips else [],
        "genre_shares": [100 * genre.tips / max(whole.tips, 1) for genre in genres],
        "longest": longest,
    }
    return render(request, "annotation/dataset.html", context)


def _shares(genres: list[Tally], whole: Tally) -> list[tuple[str, list[charts.Cell], float]]:
    """Table 3's rows: a criterion, each genre's percentage of all tips, and their sum."""
    names = {criterion.number: f"{criterion.number} {criterion.name_in(get_language())}" for criterion in CRITERIA}
    if whole.criteria[0]:
        names[0] = _("No criterion")
    most = max(count for genre in genres for count in genre.criteria.values())
    return [
        (
            name,
            [
                charts.Cell(100 * g.criteria[number] / whole.tips, charts.shade(g.criteria[number], most))
                for g in genres
            ],
            100 * whole.criteria[number] / whole.tips,
        )
        for number, name in names.items()
    ]
