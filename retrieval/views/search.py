"""The search page. What loads a model or an index is imported by the first search, not at start-up."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from django.db.models import Count
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from annotation.campaigns import open_campaigns
from corpus.downloads import download
from corpus.models import Sentence
from corpus.songs import genres_in_use
from retrieval import exports, upkeep
from retrieval.forms import SearchForm
from retrieval.models import Impression, Method
from retrieval.query import LONGEST_QUERY, Query, TipStatus
from retrieval.suggestions import SUGGESTIONS
from workspace.access import Request, allow
from workspace.errors import Refusal
from workspace.messages import message_of
from workspace.models import Role

if TYPE_CHECKING:
    from retrieval.results import Found

PAGE = 20
MOST_SHOWN = 200


@allow(Role.CURATOR)
def search_page(request: Request) -> HttpResponse:
    context = {
        "has_sentences": Sentence.objects.exists(),
        "methods": Method.choices,
        "tip_statuses": TipStatus.choices,
        "genres": genres_in_use(),
        "impressions": Impression.objects.annotate(mark_count=Count("marks")).order_by("name"),
        "campaigns": open_campaigns(),
        "longest": LONGEST_QUERY,
    }
    return render(request, "retrieval/search.html", context | _outcome(request))


@allow(Role.CURATOR)
def results(request: Request) -> HttpResponse:
    return render(request, "retrieval/results.html", _outcome(request))


@allow(Role.CURATOR)
def export(request: Request, format: str) -> HttpResponseBase:
    tab = _tab(request)
    found = _find(SearchForm(request.GET).query(), tab, MOST_SHOWN)
    if tab == "songs":
        return download("songs", format, exports.SONG_COLUMNS, map(exports.song_row, found.results))
    return download("sentences", format, exports.SENTENCE_COLUMNS, map(exports.sentence_row, found.results))


def _outcome(request: Request) -> dict[str, Any]:
    """What the results area shows. A search that is refused says why there, and leaves the form as it is."""
    form, tab = SearchForm(request.GET), _tab(request)
    context: dict[str, Any] = {"tab": tab, "suggestions": SUGGESTIONS}
    try:
        query = form.query()
        fitting = sum(query.all_marks.values())
        context |= {"query": query, "song": form.cleaned_data["song"]}
        context |= {"fitting": fitting, "unfitting": len(query.all_marks) - fitting}
        if query.text:
            top = _top(request)
            # Marked sentences move to their own tab, so that the next one to judge is always at hand.
            context["found"] = _find(replace(query, exclude_marked=tab == "sentences"), tab, top)
            context["next_top"] = top + PAGE if top < MOST_SHOWN else None
    except Refusal as refusal:
        untrained = request.GET.get("method") == Method.DOC2VEC and not upkeep.newest(Method.DOC2VEC)
        waiting = isinstance(refusal, upkeep.NotReady)
        kinds = [upkeep.TRAIN] if untrained else [upkeep.INDEX, upkeep.EXPORT] if waiting else []
        context |= {"refusal": message_of(refusal), "untrained": untrained, "jobs": upkeep.unfinished_jobs(*kinds)}
    return context


def _find(query: Query, tab: str, top: int) -> "Found[Any]":
    from retrieval.results import marked
    from retrieval.sentence_search import find_sentences
    from retrieval.song_search import rank_songs

    return rank_songs(query, top) if tab == "songs" else (marked if tab == "marked" else find_sentences)(query, top)


def _tab(request: Request) -> str:
    tab = request.GET.get("tab", "")
    return tab if tab in ("songs", "marked") else "sentences"


def _top(request: Request) -> int:
    sizes = {str(size): size for size in range(PAGE, MOST_SHOWN + 1, PAGE)}
    return sizes.get(request.GET.get("top", ""), PAGE)
