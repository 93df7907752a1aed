"""The annotator's form. The browser holds the next few cards, and posts each answer behind the scenes."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation import answering, queue
from annotation.forms import reply_from, whole_number
from annotation.guidelines import NOT_A_TIP, form_rows, guidelines_of, text_of
from annotation.inspection import discussed_answers
from annotation.models import Campaign, Item, Seat
from annotation.settling import untouched_by
from workspace.access import Request, allow
from workspace.errors import Conflict, Refusal
from workspace.models import Role


@allow(Role.ANNOTATOR)
def work(request: Request) -> HttpResponse:
    """Straight to the form if just one campaign has work for the person; otherwise the list of their campaigns."""
    seats = list(queue.seats_of(request.user).order_by("-campaign"))
    left = {seat: queue.items_left(seat) for seat in seats if seat.campaign.state == Campaign.State.RUNNING}
    with_work = [seat for seat, count in left.items() if count]
    if len(with_work) == 1 and "all" not in request.GET:
        return redirect("annotation:label", with_work[0].campaign_id)
    rows = sorted(((seat, left.get(seat, 0)) for seat in seats), key=lambda row: not row[1])
    return render(request, "annotation/work.html", {"rows": rows})


@allow(Role.ANNOTATOR)
@never_cache
def label(request: Request, campaign: int) -> HttpResponse:
    with queue.seated(campaign, request.user) as seat:
        queue.drop_stale(seat)
        queue.take(seat, queue.FULL_HAND)
    return _form(request, seat, seat.hand, left=queue.items_left(seat))


@allow(Role.ANNOTATOR)
@never_cache
def relabel(request: Request, campaign: int, item: int) -> HttpResponse:
    """The form for one item that the person has answered or skipped."""
    seat = get_object_or_404(queue.seats_of(request.user), campaign=campaign)
    theirs = get_object_or_404(seat.campaign.items.exclude(untouched_by(request.user, item)), pk=item)
    return _form(request, seat, [item], single=True, given=theirs.answers.filter(person=request.user).first())


@allow(Role.ANNOTATOR)
@require_POST
def send(request: Request, campaign: int) -> HttpResponse:
    """Carry out one action and return the hand, with the cards that are not among those that the browser `has`."""
    if request.POST.get("person", str(request.user.pk)) != str(request.user.pk):
        raise Conflict("Someone else has signed in to this browser. Sign in as yourself again.")
    with queue.seated(campaign, request.user) as seat:
        notice = _act(seat, request.POST)
        hand = [] if "single" in request.POST else queue.take(seat, queue.FULL_HAND)
    has = request.POST.get("has", "").split(",")
    missing = [pk for pk in hand if str(pk) not in has]
    cards = render_to_string("annotation/cards.html", _cards(missing)) if missing else ""
    idle = "" if hand or "single" in request.POST else _why_idle(seat)
    reply = {"hand": hand, "cards": cards, "idle": idle, "notice": notice, "answered": seat.answered, "pace": seat.pace}
    return JsonResponse(reply, json_dumps_params={"ensure_ascii": False})


@allow(Role.ANNOTATOR)
def progress(request: Request, campaign: int) -> HttpResponse:
    seat = get_object_or_404(queue.seats_of(request.user), campaign=campaign)
    return JsonResponse({"total": seat.answered + queue.items_left(seat), "edition": guidelines_of(seat.campaign).pk})


def _act(seat: Seat, data: Any) -> str:
    """Returns what the person should know, if the action did not do what they expected."""
    action = data.get("action")
    if action == "take":
        return ""
    item, reply = whole_number(data.get("item", "")), reply_from(data)
    if action in ("yes", "no") and "revise" in data:
        answering.revise(seat, item, reply)
    elif action in ("yes", "no"):
        stored = answering.answer(seat, item, reply)
        if stored and stored.token != reply.token:
            return _("You had already answered that sentence, perhaps in another tab. The first answer stands.")
    elif action == "skip":
        answering.skip(seat, item)
    elif action == "flag":
        answering.flag(seat, item, reply.reason)
    elif action == "undo":
        answering.undo(seat, item)
    else:
        raise Refusal("The form was incomplete. Reload the page and try again.")
    return ""


def _form(request: Request, seat: Seat, hand: Sequence[int], **context: Any) -> HttpResponse:
    guidelines = guidelines_of(seat.campaign)
    given, left = context.get("given"), context.get("left", 0)
    start = {"hand": hand, "answered": seat.answered, "total": seat.answered + left, "pace": seat.pace}
    context |= _cards(hand) | {
        "campaign": seat.campaign,
        "start": start | {"edition": guidelines.pk, "idle": "" if hand else _why_idle(seat)},
        "guidelines": text_of(guidelines),
        "not_tips": guidelines.examples[NOT_A_TIP],
        "criteria": form_rows(guidelines, given.criteria if given else 0),
        "discussed": discussed_answers(seat).count(),
        "is_new": not seat.answered or "guidelines" in request.GET,
    }
    return render(request, "annotation/label.html", context)


def _cards(item_ids: Sequence[int]) -> dict[str, Any]:
    items = list(Item.objects.filter(pk__in=item_ids).select_related("sentence__review", "song"))
    return {"items": items, "songs": {item.song for item in items}}


def _why_idle(seat: Seat) -> str:
    if seat.campaign.state == Campaign.State.PAUSED:
        return _("This campaign is paused. This page goes on by itself when it resumes.")
    if seat.campaign.state == Campaign.State.CLOSED:
        return _("This campaign is closed.")
    if until := queue.work_returns_at(seat):
        minutes = max(int((until - timezone.now()).total_seconds() // 60) + 1, 1)
        message = _("Others hold the last sentences. Any that they leave will appear here in about %(minutes)s min.")
        return message % {"minutes": minutes}
    return _("All done. Nothing is left for you in this campaign.")
