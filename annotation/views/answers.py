"""An annotator's own answers, and the discussions that they may join."""

from django.db.models import Count, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from annotation import inspection
from annotation.blindness import reveal
from annotation.models import Answer, Comment, Item, Pass
from annotation.queue import seats_of
from annotation.views.items import what_was_said
from workspace.access import Request, allow
from workspace.models import Role
from workspace.pages import page_of

_SHOWN = {"": _("All"), "yes": _("Tip"), "no": _("Not a tip"), "discussed": _("Discussed"), "passed": _("Skipped")}


@allow(Role.ANNOTATOR)
def my_answers(request: Request, campaign: int) -> HttpResponse:
    seat = get_object_or_404(seats_of(request.user), campaign=campaign)
    show = request.GET.get("show", "")
    answers = seat.campaign.answers.filter(person=request.user)
    choices = {
        "yes": answers.filter(is_tip=True),
        "no": answers.filter(is_tip=False),
        "discussed": inspection.discussed_answers(seat),
        "passed": Pass.objects.filter(~Q(why=Pass.Why.LOOKED), person=request.user, item__campaign=campaign),
    }
    page = page_of(request, choices.get(show, answers).select_related("item__sentence", "item__song").order_by("-pk"))
    items = [row.item_id for row in page]
    comments = dict(Comment.objects.filter(event="", item__in=items).values_list("item").annotate(Count("pk")))
    theirs = Answer.objects.filter(inspection.discussable(), item__in=items, person=request.user)
    complete = set(theirs.values_list("item", flat=True))
    rows = [(row, row.item_id in complete, comments.get(row.item_id)) for row in page]
    context = {"campaign": seat.campaign, "page": page, "rows": rows, "show": show, "shown": _SHOWN.items()}
    return render(request, "annotation/my_answers.html", context)


@allow(Role.ANNOTATOR)
def discussion(request: Request, item: int) -> HttpResponse:
    discussed = get_object_or_404(Item.objects.select_related("campaign", "song", "sentence__review"), pk=item)
    if not inspection.may_discuss(request.user, discussed):
        raise Http404
    if request.method == "POST":
        inspection.comment(discussed, request.user, request.POST.get("text", ""))
        return redirect("annotation:discussion", item)
    reveal(request.user, discussed)
    context = what_was_said(discussed)
    context["may_revise"] = any(answer.person == request.user for answer in context["answers"])
    return render(request, "annotation/discussion.html", context)
