"""The inspector's bench: one item, with the queue beside it."""

from typing import Any

from django.db.models import Count
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotation import gold, inspection
from annotation.answering import Reply
from annotation.blindness import mark_seen, reveal
from annotation.forms import ItemFilter, reply_from, whole_number
from annotation.guidelines import form_rows, guidelines_of
from annotation.models import Answer, Item, Pass
from annotation.verdicts import current_verdicts
from workspace.access import Request, allow
from workspace.errors import Conflict, Refusal
from workspace.messages import message_of
from workspace.models import Person, Role

_BEHIND, _AHEAD = 2, 8
_MOVES_ON = {"yes", "no", "exclude", "recut", "send_back"}
_ITEMS = Item.objects.select_related("campaign", "song", "sentence__review")


@allow(Role.INSPECTOR)
def first_item(request: Request) -> HttpResponse:
    filters = ItemFilter(request.GET)
    first = filters.items(request.user, filters.states).values("pk")[:1]
    return _bench(request, filters, _ITEMS.filter(pk__in=first).first())


@allow(Role.INSPECTOR)
def one_item(request: Request, item: int) -> HttpResponse:
    shown, filters = get_object_or_404(_ITEMS, pk=item), ItemFilter(request.GET)
    if request.method != "POST":
        return _bench(request, filters, shown)
    action = request.POST.get("action", "")
    try:
        _act(shown, action, request.POST, request.user)
    except Conflict as conflict:
        return _bench(request, filters, _ITEMS.get(pk=item), message_of(conflict), reply_from(request.POST))
    query = _without_last(request)
    if action not in _MOVES_ON:
        return redirect(reverse("annotation:item", args=[item], query=query))
    query["last"] = str(item)
    following = filters.items(request.user, filters.states).filter(pk__gt=item).values_list("pk", flat=True).first()
    if following is None:
        return redirect(reverse("annotation:inspection", query=query))
    return redirect(reverse("annotation:item", args=[following], query=query))


def what_was_said(item: Item) -> dict[str, Any]:
    """Everything about an item that blindness covers. Call `reveal` first."""
    answers = list(item.answers.select_related("person").order_by("pk"))
    earlier = list(item.earlier_answers.order_by("-pk"))
    sides = [
        [
            (answer, [old for old in earlier if old.person_id == answer.person_id])
            for answer in answers
            if answer.is_tip == side
        ]
        for side in (True, False)
    ]
    # A gold item that was mixed in is measured against a verdict reached elsewhere.
    borrowed = current_verdicts().filter(sentence=item.sentence_id if item.drawn == Item.Drawn.GOLD else None)
    return {
        "item": item,
        "answers": answers,
        "yeses": sides[0],
        "noes": sides[1],
        "verdict": inspection.verdict_on(item) or borrowed.first(),
        "withdrawn": item.verdicts.exclude(withdrawn_at=None).exclude(person=None).select_related("person"),
        "comments": item.comments.select_related("person").order_by("pk"),
        "passes": item.passes.exclude(why=Pass.Why.LOOKED).select_related("person"),
    }


def _act(item: Item, action: str, data: QueryDict, by: Person) -> None:
    version, reply = whole_number(data.get("version", "")), reply_from(data)
    if action in ("yes", "no"):
        inspection.give_verdict(item, version, by, is_tip=reply.is_tip, criteria=reply.criteria, note=reply.reason)
    elif action == "reopen":
        inspection.reopen(item, version, by, reply.reason)
    elif action == "send_back":
        inspection.send_back(item, version, by, reply.reason)
    elif action == "exclude":
        inspection.exclude(item, version, by, reply.reason)
    elif action == "recut":
        inspection.recut(item, version, by, data.get("pieces", "").splitlines())
    elif action == "example":
        inspection.make_example(item, version, by)
    elif action in ("gold", "not_gold"):
        gold.set_gold(item, version, by, action == "gold")
    elif action == "comment":
        inspection.comment(item, by, data.get("text", ""))
    else:
        raise Refusal("The form was incomplete. Reload the page and try again.")


def _bench(
    request: Request, filters: ItemFilter, item: Item | None, conflict: str = "", draft: Reply | None = None
) -> HttpResponse:
    """After a conflict the page shows what changed, and keeps the `draft` that the inspector had entered."""
    person = request.user
    waiting = filters.items(person, list(Item.FOR_INSPECTION)).order_by()
    counts = dict(waiting.values_list("state").annotate(Count("pk")))
    query = _without_last(request).urlencode()
    context: dict[str, Any] = {
        "filters": filters,
        "query": f"?{query}" if query else "",
        "waiting": sum(counts.values()),
        "states": [(state, counts[state]) for state in Item.FOR_INSPECTION if state in counts]
        + [(state, None) for state in (*Item.RESOLVED, *Item.QUEUED)],
        "last": _last_decided(request),
        "conflict": conflict,
    }
    if item:
        # Ids first: sorting whole rows would fetch the sentence of every waiting item.
        queue, rows = filters.items(person, filters.states).values("pk"), _ITEMS.order_by("pk")
        behind = list(rows.filter(pk__in=queue.filter(pk__lt=item.pk).reverse()[:_BEHIND]))
        ahead = list(rows.filter(pk__in=queue.filter(pk__gt=item.pk)[:_AHEAD]))
        mark_seen(person, [*behind, *ahead])
        context |= {"behind": behind, "ahead": ahead} | _item_context(item, person, draft)
    return render(request, "annotation/inspect.html", context, status=409 if conflict else 200)


def _item_context(item: Item, person: Person, draft: Reply | None) -> dict[str, Any]:
    guidelines = guidelines_of(item.campaign)
    if not reveal(person, item):
        flags = item.passes.filter(why=Pass.Why.FLAGGED).select_related("person")
        return {"item": item, "hidden": True, "passes": flags, "criteria": form_rows(guidelines, 0)}
    said = what_was_said(item)
    start = draft or said["verdict"]
    votes = [answer.criteria for answer in said["answers"] if answer.standing == Answer.Standing.COUNTED]
    return said | {
        "criteria": form_rows(guidelines, start.criteria if start else 0, votes),
        "reason": draft.reason if draft else "",
        "is_example": any(item.sentence.text in lines for lines in guidelines.examples.values()),
    }


def _last_decided(request: Request) -> dict[str, Any] | None:
    """The item that the inspector has just left, so that they can undo."""
    last = request.GET.get("last")
    item = _ITEMS.filter(pk=last).first() if last and last.isdecimal() and len(last) < 19 else None
    return {"item": item, "verdict": inspection.verdict_on(item)} if item and reveal(request.user, item) else None


def _without_last(request: Request) -> QueryDict:
    query = request.GET.copy()
    query.pop("last", None)
    return query
