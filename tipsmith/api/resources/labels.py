"""The team's answers and verdicts. Those about a sentence that the caller may still answer are left out."""

from typing import Any

import django_filters
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotation.blindness import answers_for, mark_seen, visible
from annotation.dataset import dataset_verdicts, tally
from annotation.models import Answer, Campaign, Item, Verdict
from annotation.verdicts import current_verdicts
from tipsmith.api.access import Call
from tipsmith.api.endpoints import endpoint
from tipsmith.api.inputs import Criteria, IdFilter, YesNoFilter
from tipsmith.api.outputs import PersonName, described
from workspace.models import Role

BLIND = _("Sentences that you may still answer are left out.")


class AnswerSerializer(serializers.ModelSerializer):
    text = serializers.CharField(source="item.sentence.text")
    person = PersonName()
    criteria = Criteria()

    class Meta:
        model = Answer
        fields = [
            "id",
            "item",
            "text",
            "person",
            "is_tip",
            "criteria",
            "reason",
            "standing",
            "created_at",
            "revised_at",
        ]
        extra_kwargs = described(standing=_("Only `counted` answers bear on the verdict and on kappa."))


class VerdictSerializer(serializers.ModelSerializer):
    song = serializers.IntegerField(source="sentence.song_id")
    text = serializers.CharField(source="sentence.text")
    criteria = Criteria()
    origin = serializers.SerializerMethodField()
    person = PersonName()

    class Meta:
        model = Verdict
        fields = [
            "id",
            "song",
            "sentence",
            "text",
            "item",
            "is_tip",
            "criteria",
            "origin",
            "note",
            "person",
            "created_at",
        ]
        extra_kwargs = described(is_tip=_("Null is undecided, which only an import can be."))

    @extend_schema_field(serializers.ChoiceField([source.name.lower() for source in Verdict.Source]))
    def get_origin(self, verdict: Verdict) -> str:
        return Verdict.Source(verdict.source).name.lower()


class Tally(serializers.Serializer):
    name = serializers.CharField()
    tips = serializers.IntegerField()
    not_tips = serializers.IntegerField()
    undecided = serializers.IntegerField()
    tip_length = serializers.FloatField(allow_null=True, help_text=_("In characters."))
    review_length = serializers.FloatField(allow_null=True, help_text=_("In characters."))
    criteria = serializers.DictField(
        child=serializers.FloatField(),
        help_text=_("Tips by criterion number. A tip with several is shared among them."),
    )


class DataSet(serializers.Serializer):
    genres = Tally(many=True)
    whole = Tally()


class AnswerFilters(django_filters.FilterSet):
    item = IdFilter()
    person = IdFilter()

    class Meta:
        model = Answer
        fields: list[str] = []


class VerdictFilters(django_filters.FilterSet):
    song = IdFilter("sentence__song")
    campaign = IdFilter("item__campaign")
    is_tip = YesNoFilter()

    class Meta:
        model = Verdict
        fields: list[str] = []


@endpoint(_("List a campaign's answers"), Role.INSPECTOR, about=BLIND, lists=AnswerSerializer, filters=AnswerFilters)
def list_answers(request: Call, campaign: int) -> QuerySet[Answer]:
    found = get_object_or_404(Campaign, pk=campaign)
    # Naming the people lets the database read an index in this order, rather than sort the whole campaign.
    answers = answers_for(request.user, found).filter(person__in=found.seats.values("person"))
    return answers.select_related("person", "item__sentence").order_by("person_id", "pk")


def _note_seen(request: Call, verdicts: list[Verdict]) -> None:
    mark_seen(request.user, Item.objects.filter(pk__in=[verdict.item_id for verdict in verdicts if verdict.item_id]))


@endpoint(
    _("List each sentence's verdict"),
    Role.INSPECTOR,
    about=BLIND,
    lists=VerdictSerializer,
    filters=VerdictFilters,
    on_page=_note_seen,
)
def list_verdicts(request: Call) -> QuerySet[Verdict]:
    return visible(current_verdicts(), request.user).select_related("sentence", "person").order_by("pk")


@endpoint(_("Count the verdicts by genre and criterion"), Role.INSPECTOR, about=BLIND, gives=DataSet)
def get_dataset(request: Call) -> dict[str, Any]:
    genres, whole = tally(dataset_verdicts(request.user))
    return {"genres": genres, "whole": whole}
