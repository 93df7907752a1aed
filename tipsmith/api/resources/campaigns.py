"""Making and running campaigns."""

from typing import Any

import django_filters
from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotation import campaigns
from annotation.gold import MOST_AT_ONCE, mix_in_gold
from annotation.models import Campaign, Seat
from annotation.sampling import Method, Selection, fill_campaign
from corpus.models import Sentence, Song
from tipsmith.api.access import Call
from tipsmith.api.endpoints import endpoint
from tipsmith.api.inputs import Input, Rows, Values, Whole
from tipsmith.api.outputs import Added, Named, described
from tipsmith.api.resources.jobs import JobSerializer
from workspace.models import Person, Role

BOTH_ASPECTS = _("A yes needs a criterion from each aspect.")


class Member(serializers.Serializer):
    id = serializers.IntegerField(source="person_id")
    name = serializers.CharField(source="person.username")


class Progress(serializers.Serializer):
    open = serializers.IntegerField()
    to_inspect = serializers.IntegerField()
    resolved = serializers.IntegerField()


class ListedCampaign(serializers.ModelSerializer):
    annotators = Member(many=True, source="active_seats")
    answers = serializers.IntegerField(source="answers_asked")

    class Meta:
        model = Campaign
        fields = [
            "id",
            "name",
            "kind",
            "state",
            "annotators",
            "answers",
            "answers_wanted",
            "both_aspects",
            "created_at",
        ]
        extra_kwargs = described(
            answers_wanted=_("For each item: `answers`, or one from each annotator if they are fewer."),
            both_aspects=BOTH_ASPECTS,
        )


class CampaignSerializer(ListedCampaign):
    progress = serializers.SerializerMethodField()

    class Meta(ListedCampaign.Meta):
        fields = [*ListedCampaign.Meta.fields, "progress"]

    @extend_schema_field(Progress)
    def get_progress(self, campaign: Campaign) -> Any:
        return Progress(campaigns.progress_of([campaign])[campaign.pk]).data


class CampaignFilters(django_filters.FilterSet):
    class Meta:
        model = Campaign
        fields = ["state", "kind"]


class CampaignSettings(Input):
    name = serializers.CharField(max_length=200)
    annotators = Rows(Person.objects.all())
    answers = Whole(min_value=1, max_value=campaigns.MOST_ANSWERS, default=4, help_text=_("Wanted for each item."))
    both_aspects = serializers.BooleanField(default=False, help_text=BOTH_ASPECTS)


class NewCampaign(CampaignSettings):
    kind = serializers.ChoiceField(
        [Campaign.Kind.STANDARD.value, Campaign.Kind.PILOT.value],
        default=Campaign.Kind.STANDARD.value,
        help_text=_("A pilot asks for a reason with each answer."),
    )


class CampaignState(Input):
    state = serializers.ChoiceField(Campaign.State.values)


class Draw(Input):
    method = serializers.ChoiceField(Method.values, default=str(Selection.method))
    size = Whole(min_value=1, max_value=1_000_000, default=Selection.size)
    songs = Rows(Song.objects.only("pk"), required=False, help_text=_("With no songs and no genre, all songs."))
    genre = serializers.CharField(required=False)
    random_share = serializers.FloatField(
        min_value=0,
        max_value=1,
        default=Selection.random_share,
        help_text=_("The part of `least_sure` drawn at random."),
    )
    shortest = Whole(max_value=10_000, required=False, help_text=_("In characters."))
    longest = Whole(max_value=10_000, required=False, help_text=_("In characters."))
    with_verdicts = serializers.BooleanField(default=False, help_text=_("Also draw sentences that have a verdict."))


class Drawing(serializers.Serializer):
    job = JobSerializer(allow_null=True, help_text=_("Null if the items were added at once."))


class ChosenSentences(Input):
    sentences = Rows(Sentence.objects.filter(is_retired=False), allow_empty=False)


class GoldCount(Input):
    count = Whole(min_value=1, max_value=MOST_AT_ONCE)


def _with_annotators() -> QuerySet[Campaign]:
    seats = Seat.objects.filter(is_active=True).select_related("person").order_by("person_id")
    return Campaign.objects.prefetch_related(Prefetch("seats", seats, to_attr="active_seats"))


@endpoint(_("List the people who can annotate"), Role.INSPECTOR, Role.CURATOR, lists=Named)
def list_annotators(request: Call) -> QuerySet[Person]:
    return campaigns.possible_annotators().order_by("pk")


@endpoint(_("List campaigns, newest first"), Role.INSPECTOR, lists=ListedCampaign, filters=CampaignFilters)
def list_campaigns(request: Call) -> QuerySet[Campaign]:
    return _with_annotators().order_by("-pk")


@endpoint(_("List the campaigns that sentences can be sent to"), Role.CURATOR, Role.INSPECTOR, lists=Named)
def list_open_campaigns(request: Call) -> QuerySet[Campaign]:
    return campaigns.open_campaigns()


@endpoint(_("Start an empty campaign"), Role.INSPECTOR, takes=NewCampaign, gives=CampaignSerializer, status=201)
def create_campaign(request: Call, body: Values) -> Campaign:
    return _with_annotators().get(pk=campaigns.create_campaign(by=request.user, **body).pk)


@endpoint(_("Get a campaign and its progress"), Role.INSPECTOR, gives=CampaignSerializer)
def get_campaign(request: Call, campaign: int) -> Campaign:
    return get_object_or_404(_with_annotators(), pk=campaign)


@endpoint(_("Change a campaign's settings"), Role.INSPECTOR, takes=CampaignSettings, gives=CampaignSerializer)
def change_campaign(request: Call, campaign: int, body: Values) -> Campaign:
    found = get_object_or_404(Campaign, pk=campaign)
    present: Values = {
        "name": found.name,
        "annotators": Person.objects.filter(seats__campaign=found, seats__is_active=True),
        "answers": found.answers_asked,
        "both_aspects": found.both_aspects,
    }
    campaigns.update_campaign(found, request.user, **present | body)
    return _with_annotators().get(pk=campaign)


@endpoint(_("Delete a campaign that holds nobody's work"), Role.INSPECTOR)
def delete_campaign(request: Call, campaign: int) -> None:
    campaigns.delete_campaign(get_object_or_404(Campaign, pk=campaign), request.user)


@endpoint(_("Pause, close or resume a campaign"), Role.INSPECTOR, takes=CampaignState, gives=CampaignSerializer)
def set_campaign_state(request: Call, campaign: int, body: Values) -> Campaign:
    campaigns.set_state(get_object_or_404(Campaign, pk=campaign), body["state"], request.user)
    return _with_annotators().get(pk=campaign)


@endpoint(_("Draw sentences into a campaign"), Role.INSPECTOR, takes=Draw, gives=Drawing)
def draw_sentences(request: Call, campaign: int, body: Values) -> dict[str, Any]:
    selection = Selection(song_ids=[song.pk for song in body.pop("songs", [])], **body)
    return {"job": fill_campaign(get_object_or_404(Campaign, pk=campaign), selection, request.user)}


@endpoint(_("Send chosen sentences to a campaign"), Role.CURATOR, Role.INSPECTOR, takes=ChosenSentences, gives=Added)
def send_sentences(request: Call, campaign: int, body: Values) -> dict[str, int]:
    found = get_object_or_404(campaigns.open_campaigns(), pk=campaign)
    return {"added": campaigns.send_sentences(found, body["sentences"])}


@endpoint(_("Mix gold items into a campaign"), Role.INSPECTOR, takes=GoldCount, gives=Added)
def add_gold_items(request: Call, campaign: int, body: Values) -> dict[str, int]:
    return {"added": mix_in_gold(get_object_or_404(Campaign, pk=campaign), body["count"], request.user)}
