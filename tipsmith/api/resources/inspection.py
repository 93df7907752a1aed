"""Resolving items, and discussing them."""

from typing import Any

import django_filters
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied

from annotation import inspection
from annotation.blindness import mark_seen, reveal
from annotation.gold import set_gold
from annotation.models import LONGEST_NOTE, Comment, Item, Pass
from tipsmith.api.access import Call
from tipsmith.api.endpoints import endpoint
from tipsmith.api.inputs import Criteria, IdFilter, Input, Several, Values, Whole, YesNoFilter
from tipsmith.api.outputs import PersonName, SentenceInReview, SongName, described
from tipsmith.api.resources.labelling import note_field
from tipsmith.api.resources.labels import AnswerSerializer, VerdictSerializer
from workspace.models import Role


class ListedItem(serializers.ModelSerializer):
    song = SongName()
    sentence = SentenceInReview()

    class Meta:
        model = Item
        fields = ["id", "campaign", "state", "version", "song", "sentence"]
        extra_kwargs = described(version=_("Send it with each action on the item."))


class CommentSerializer(serializers.ModelSerializer):
    person = PersonName()

    class Meta:
        model = Comment
        fields = ["id", "person", "event", "text", "created_at"]


class PassSerializer(serializers.ModelSerializer):
    person = PersonName()

    class Meta:
        model = Pass
        fields = ["person", "why", "note"]


class Discussion(serializers.Serializer):
    answers = AnswerSerializer(many=True)
    passes = PassSerializer(many=True, help_text=_("Skips and flags."))
    verdict = VerdictSerializer(allow_null=True)
    comments = CommentSerializer(many=True)


class ItemFilters(django_filters.FilterSet):
    campaign = IdFilter()
    song = IdFilter()
    waiting = YesNoFilter(method="by_waiting", help_text=_("`true` is the inspector's queue."))

    class Meta:
        model = Item
        fields = ["state"]

    def by_waiting(self, items: QuerySet[Item], name: str, waiting: bool) -> QuerySet[Item]:
        return items.filter(state__in=[state for state in Item.State if (state in Item.FOR_INSPECTION) == waiting])


class Versioned(Input):
    version = Whole(help_text=_("The item's, as you last saw it. If it has changed since, you get 409."))


class Noted(Versioned):
    note = note_field()


class NewVerdict(Noted):
    is_tip = serializers.BooleanField()
    criteria = Criteria(required=False, help_text=_("A yes needs at least one. With a no, none is stored."))


class Pieces(Versioned):
    pieces = Several(
        child=serializers.CharField(max_length=LONGEST_NOTE),
        max_length=20,
        help_text=_("The new sentences, each copied exactly from the review."),
    )


class Gold(Versioned):
    is_gold = serializers.BooleanField()


class NewComment(Input):
    text = serializers.CharField(max_length=LONGEST_NOTE)


def _items(request: Call) -> QuerySet[Item]:
    return inspection.items_to_inspect(request.user, Item.State.values).select_related("song", "sentence__review")


def _item(request: Call, item: int) -> Item:
    """Its state tells how others answered, so the caller's own answer to it is no longer blind."""
    found = get_object_or_404(_items(request), pk=item)
    mark_seen(request.user, [found])
    return found


def _discussed(request: Call, item: int) -> Item:
    found = get_object_or_404(Item, pk=item)
    if not (inspection.may_discuss(request.user, found) and reveal(request.user, found)):
        raise PermissionDenied(_("The discussion opens to an item's annotators once it is complete."))
    return found


@endpoint(
    _("List items"),
    Role.INSPECTOR,
    about=_("An item is left out if its state would tell you about a sentence that you may still answer."),
    lists=ListedItem,
    filters=ItemFilters,
    on_page=lambda request, items: mark_seen(request.user, items),
)
def list_items(request: Call) -> QuerySet[Item]:
    return _items(request)


@endpoint(_("Get an item"), Role.INSPECTOR, gives=ListedItem)
def get_item(request: Call, item: int) -> Item:
    return _item(request, item)


@endpoint(
    _("Read an item's answers, verdict and comments"),
    Role.INSPECTOR,
    Role.ANNOTATOR,
    about=_(
        "Never while you may still answer the sentence. An annotator may once an item that they answered is complete."
    ),
    gives=Discussion,
)
def get_discussion(request: Call, item: int) -> dict[str, Any]:
    found = _discussed(request, item)
    return {
        "answers": found.answers.select_related("person", "item__sentence").order_by("pk"),
        "passes": found.passes.exclude(why=Pass.Why.LOOKED).select_related("person").order_by("pk"),
        "verdict": inspection.verdict_on(found),
        "comments": found.comments.select_related("person").order_by("pk"),
    }


@endpoint(
    _("Comment on an item"), Role.INSPECTOR, Role.ANNOTATOR, takes=NewComment, gives=CommentSerializer, status=201
)
def add_comment(request: Call, item: int, body: Values) -> Comment:
    return inspection.comment(_discussed(request, item), request.user, body["text"])


@endpoint(_("Give a verdict"), Role.INSPECTOR, takes=NewVerdict, gives=ListedItem)
def give_verdict(request: Call, item: int, body: Values) -> Item:
    inspection.give_verdict(found := _item(request, item), by=request.user, **body)
    return found


@endpoint(_("Withdraw a verdict or an exclusion"), Role.INSPECTOR, takes=Noted, gives=ListedItem)
def reopen_item(request: Call, item: int, body: Values) -> Item:
    inspection.reopen(found := _item(request, item), by=request.user, **body)
    return found


@endpoint(_("Send a flagged or skipped item back to the annotators"), Role.INSPECTOR, takes=Noted, gives=ListedItem)
def send_item_back(request: Call, item: int, body: Values) -> Item:
    inspection.send_back(found := _item(request, item), by=request.user, **body)
    return found


@endpoint(_("Exclude a sentence from labels, tips and search"), Role.INSPECTOR, takes=Noted, gives=ListedItem)
def exclude_item(request: Call, item: int, body: Values) -> Item:
    inspection.exclude(found := _item(request, item), by=request.user, **body)
    return found


@endpoint(_("Queue better cuts of a sentence in its place"), Role.INSPECTOR, takes=Pieces, gives=ListedItem)
def recut_item(request: Call, item: int, body: Values) -> Item:
    inspection.recut(found := _item(request, item), by=request.user, **body)
    return found


@endpoint(_("Make a resolved item gold, or stop"), Role.INSPECTOR, takes=Gold, gives=ListedItem)
def set_item_gold(request: Call, item: int, body: Values) -> Item:
    set_gold(found := _item(request, item), by=request.user, **body)
    return found


@endpoint(_("Add an item to the guidelines as an example"), Role.INSPECTOR, takes=Versioned, gives=ListedItem)
def make_example(request: Call, item: int, body: Values) -> Item:
    inspection.make_example(found := _item(request, item), by=request.user, **body)
    return found
