from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from corpus.models import Sentence
from retrieval import impressions
from retrieval.forms import MOST_UNSAVED_MARKS, SearchForm
from retrieval.models import Impression
from workspace.access import Request, allow
from workspace.errors import Refusal
from workspace.models import Role

MARKS = {"fit": True, "unfit": False, "none": None}


@allow(Role.CURATOR)
@require_POST
def save(request: Request) -> HttpResponse:
    """The search to save is in the address, as it is on the page."""
    saved = impressions.save_impression(request.POST.get("name", ""), SearchForm(request.GET).query(), request.user)
    kept = {name: value for name, value in request.GET.items() if name not in ("q", "like", "fit", "unfit")}
    return HttpResponseClientRedirect(reverse("retrieval:search", query=kept | {"impression": saved.pk}))


@allow(Role.CURATOR)
@require_POST
def mark(request: Request, impression: int, sentence: int) -> HttpResponse:
    if request.POST.get("mark") not in MARKS:
        raise Refusal("A mark is one of these: %(marks)s.", marks=", ".join(MARKS))
    saved, marked = get_object_or_404(Impression, pk=impression), get_object_or_404(Sentence, pk=sentence)
    impressions.mark(saved, marked, MARKS[request.POST["mark"]], request.user)
    return HttpResponse(status=204)


@allow(Role.CURATOR)
@require_POST
def rename(request: Request, impression: int) -> HttpResponse:
    impressions.rename(get_object_or_404(Impression, pk=impression), request.POST.get("name", ""), request.user)
    return HttpResponseClientRefresh()


@allow(Role.CURATOR)
@require_POST
def delete(request: Request, impression: int) -> HttpResponse:
    """Leads to the same search unsaved, so that saving it again undoes this."""
    saved = get_object_or_404(Impression, pk=impression)
    marks = list(saved.marks.order_by("-at").values_list("sentence_id", "fits")[:MOST_UNSAVED_MARKS])
    impressions.delete_impression(saved, request.user)
    messages.info(
        request, _("Deleted “%(name)s”. Its latest marks are still here: save them to undo this.") % {"name": saved}
    )
    ids = {name: " ".join(str(pk) for pk, fits in marks if fits is MARKS[name]) for name in ("fit", "unfit")}
    return HttpResponseClientRedirect(reverse("retrieval:search", query={"q": saved.words, **ids}))
