"""An annotator's work. Nothing here tells of a peer's answer, a verdict, a score, or which items are gold."""

from typing import Any

from django.db.models import BooleanField, ExpressionWrapper, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from annotation import answering, guidelines, queue
from annotation.criteria import CRITERIA, Criterion
from annotation.inspection import discussable
from annotation.models import LONGEST_NOTE, Answer, Campaign, Guidelines, Seat
from corpus.models import Song
from corpus.songs import DETAILS
from tipsmith.api.access import Call
from tipsmith.api.endpoints import endpoint
from tipsmith.api.inputs import Criteria, Input, Several, Values, Whole
from tipsmith.api.outputs import SentenceInReview
from tipsmith.api.resources.campaigns import BOTH_ASPECTS
from workspace.models import Role

EXAMPLES = _("Lists of sentences by criterion number, and under `0` what is no tip.")


def note_field(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_NOTE, allow_blank=True, required=False, **options)


class CriterionSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    aspect = serializers.ChoiceField(["content", "style"])
    name = serializers.SerializerMethodField()

    def get_name(self, criterion: Criterion) -> str:
        return criterion.name_in(str(get_language()))


class CriteriaList(serializers.Serializer):
    results = CriterionSerializer(many=True, source="*")


class MyCampaign(serializers.Serializer):
    id = serializers.IntegerField(source="campaign_id")
    name = serializers.CharField(source="campaign.name")
    state = serializers.ChoiceField(Campaign.State.values, source="campaign.state")
    wants_reasons = serializers.BooleanField(source="campaign.wants_reasons")
    both_aspects = serializers.BooleanField(source="campaign.both_aspects", help_text=BOTH_ASPECTS)
    answered = serializers.IntegerField()


class Examples(Input):
    def get_fields(self) -> dict[str, Any]:
        return {key: Several(child=serializers.CharField(), default=list) for key in guidelines.STANDARD_EXAMPLES}


class GuidelinesSerializer(serializers.Serializer):
    edition = serializers.SerializerMethodField()
    text = serializers.SerializerMethodField()
    examples = Examples(help_text=EXAMPLES)

    def get_edition(self, edition: Guidelines) -> int:
        return edition.pk or 0

    def get_text(self, edition: Guidelines) -> str:
        return guidelines.text_of(edition)


class NewGuidelines(Input):
    text = serializers.CharField(allow_blank=True, help_text=_("Empty for the standard text."))
    examples = Examples(help_text=EXAMPLES)
    change = serializers.CharField(max_length=200, required=False, help_text=_("Marked on the chart of kappa."))
    edition = Whole(required=False, help_text=_("The one that you last saw. If there is a newer one, you get 409."))


class SongDetails(serializers.ModelSerializer):
    class Meta:
        model = Song
        fields = [name for name in DETAILS if name != "external_id"]


class ItemToAnswer(serializers.Serializer):
    id = serializers.IntegerField()
    sentence = SentenceInReview()
    song = SongDetails()


class Reply(Input):
    is_tip = serializers.BooleanField()
    criteria = Criteria(required=False, help_text=_("A yes needs at least one. With a no, none is stored."))
    reason = note_field()
    token = serializers.CharField(
        max_length=64,
        required=False,
        help_text=_("Any random text that names this request, so that a replay is known."),
    )
    seconds = serializers.FloatField(min_value=0, required=False, help_text=_("How long the item was shown."))


class Flag(Input):
    note = note_field()


class OwnAnswer(serializers.Serializer):
    item = serializers.IntegerField(source="item_id")
    is_tip = serializers.BooleanField()
    criteria = Criteria()
    reason = serializers.CharField()
    created_at = serializers.DateTimeField()
    revised_at = serializers.DateTimeField(allow_null=True)


class ListedOwnAnswer(OwnAnswer):
    text = serializers.CharField(source="item.sentence.text")
    can_discuss = serializers.BooleanField(help_text=_("Whether the item is complete, and its discussion open."))


class Turn(serializers.Serializer):
    item = ItemToAnswer(allow_null=True, help_text=_("The next one, reserved for you. Null if there is none now."))
    retry_at = serializers.DateTimeField(
        allow_null=True, help_text=_("With no item: when someone else's reservation expires. Null if no work is left.")
    )


class AnsweredTurn(Turn):
    answer = OwnAnswer(allow_null=True, help_text=_("As stored. Null for a replay of one that you have undone."))


def _turn(seat: Seat) -> dict[str, Any]:
    item = queue.next_item(seat)
    return {"item": item, "retry_at": None if item else queue.work_returns_at(seat)}


@endpoint(_("List the eight criteria"), gives=CriteriaList)
def list_criteria(request: Call) -> tuple[Criterion, ...]:
    return CRITERIA


@endpoint(_("List the campaigns that you annotate in"), Role.ANNOTATOR, lists=MyCampaign)
def list_my_campaigns(request: Call) -> QuerySet[Seat]:
    return queue.seats_of(request.user).order_by("-pk")


@endpoint(_("Read a campaign's guidelines"), Role.ANNOTATOR, Role.INSPECTOR, gives=GuidelinesSerializer)
def get_guidelines(request: Call, campaign: int) -> Guidelines:
    if not request.user.is_inspector:
        get_object_or_404(queue.seats_of(request.user), campaign=campaign)
    return guidelines.guidelines_of(get_object_or_404(Campaign, pk=campaign))


@endpoint(_("Publish new guidelines"), Role.INSPECTOR, takes=NewGuidelines, gives=GuidelinesSerializer)
def publish_guidelines(request: Call, campaign: int, body: Values) -> Guidelines:
    return guidelines.edit_guidelines(get_object_or_404(Campaign, pk=campaign), request.user, **body)


@endpoint(_("Take the next item"), Role.ANNOTATOR, about=_("Asking again gives the same item."), gives=Turn)
def take_next_item(request: Call, campaign: int) -> dict[str, Any]:
    with queue.seated(campaign, request.user) as seat:
        return _turn(seat)


@endpoint(
    _("Answer an item and take the next"),
    Role.ANNOTATOR,
    about=_("Safe to send twice: an answer that you have already given stays as it is. Use PUT to change it."),
    takes=Reply,
    gives=AnsweredTurn,
)
def answer_item(request: Call, campaign: int, item: int, body: Values) -> dict[str, Any]:
    with queue.seated(campaign, request.user) as seat:
        return {"answer": answering.answer(seat, item, answering.Reply(**body))} | _turn(seat)


@endpoint(_("Revise your answer"), Role.ANNOTATOR, takes=Reply, gives=OwnAnswer)
def revise_answer(request: Call, campaign: int, item: int, body: Values) -> Answer:
    with queue.seated(campaign, request.user) as seat:
        return answering.revise(seat, item, answering.Reply(**body))


@endpoint(_("Undo your answer, skip or flag"), Role.ANNOTATOR, gives=Turn)
def undo_answer(request: Call, campaign: int, item: int) -> dict[str, Any]:
    with queue.seated(campaign, request.user) as seat:
        answering.undo(seat, item)
        return _turn(seat)


@endpoint(_("Skip an item and take the next"), Role.ANNOTATOR, gives=Turn)
def skip_item(request: Call, campaign: int, item: int) -> dict[str, Any]:
    with queue.seated(campaign, request.user) as seat:
        answering.skip(seat, item)
        return _turn(seat)


@endpoint(_("Flag a badly cut sentence and take the next"), Role.ANNOTATOR, takes=Flag, gives=Turn)
def flag_item(request: Call, campaign: int, item: int, body: Values) -> dict[str, Any]:
    with queue.seated(campaign, request.user) as seat:
        answering.flag(seat, item, **body)
        return _turn(seat)


@endpoint(_("List your own answers, newest first"), Role.ANNOTATOR, lists=ListedOwnAnswer)
def list_my_answers(request: Call, campaign: int) -> QuerySet[Answer]:
    get_object_or_404(queue.seats_of(request.user), campaign=campaign)
    answers = Answer.objects.filter(campaign=campaign, person=request.user)
    complete = ExpressionWrapper(discussable(), BooleanField())
    return answers.select_related("item__sentence").annotate(can_discuss=complete).order_by("-pk")
