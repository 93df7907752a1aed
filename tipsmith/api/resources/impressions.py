"""Saved impressions and their marks."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from corpus.models import Sentence
from retrieval import impressions
from retrieval.models import Impression, Mark
from retrieval.query import Query
from tipsmith.api.access import Call
from tipsmith.api.endpoints import endpoint
from tipsmith.api.inputs import Input, Row, Values
from tipsmith.api.outputs import PersonName
from tipsmith.api.resources.search import Marked
from workspace.models import Role


class ImpressionSerializer(serializers.ModelSerializer):
    created_by = PersonName()

    class Meta:
        model = Impression
        fields = ["id", "name", "words", "created_by", "created_at"]


class ImpressionName(Input):
    name = serializers.CharField(max_length=impressions.LONGEST_NAME)


class NewImpression(ImpressionName, Marked):
    pass


class MarkSerializer(serializers.ModelSerializer):
    text = serializers.CharField(source="sentence.text")
    person = PersonName()

    class Meta:
        model = Mark
        fields = ["sentence", "text", "fits", "person", "at"]


class NewMark(Input):
    sentence = Row(Sentence.objects.all())
    fits = serializers.BooleanField(allow_null=True, help_text=_("Null takes the mark away."))


@endpoint(_("List saved impressions"), Role.CURATOR, lists=ImpressionSerializer)
def list_impressions(request: Call) -> QuerySet[Impression]:
    return Impression.objects.select_related("created_by").order_by("pk")


@endpoint(_("Save a search with its marks"), Role.CURATOR, takes=NewImpression, gives=ImpressionSerializer, status=201)
def save_impression(request: Call, body: Values) -> Impression:
    name = body.pop("name")
    return impressions.save_impression(name, Query(**body), request.user)


@endpoint(_("Rename an impression"), Role.CURATOR, takes=ImpressionName, gives=ImpressionSerializer)
def rename_impression(request: Call, impression: int, body: Values) -> Impression:
    impressions.rename(found := get_object_or_404(Impression, pk=impression), body["name"], request.user)
    return found


@endpoint(_("Delete an impression"), Role.CURATOR)
def delete_impression(request: Call, impression: int) -> None:
    impressions.delete_impression(get_object_or_404(Impression, pk=impression), request.user)


@endpoint(_("List an impression's marks"), Role.CURATOR, lists=MarkSerializer)
def list_marks(request: Call, impression: int) -> QuerySet[Mark]:
    return get_object_or_404(Impression, pk=impression).marks.select_related("sentence", "person").order_by("pk")


@endpoint(_("Mark a sentence as fitting or not"), Role.CURATOR, takes=NewMark)
def mark_sentence(request: Call, impression: int, body: Values) -> None:
    impressions.mark(get_object_or_404(Impression, pk=impression), by=request.user, **body)
