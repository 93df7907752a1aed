"""What the JSON shapes of several resources share."""

from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from corpus.files.remarks import Skipped
from corpus.files.writers import FORMATS
from corpus.models import Sentence, Song
from workspace.messages import translated

TABLE_TYPES = [writer.content_type.partition(";")[0] for writer in FORMATS.values()]


def described(**notes: Any) -> dict[str, dict[str, Any]]:
    """A ModelSerializer's `extra_kwargs` that describe its fields in the schema."""
    return {name: {"help_text": note} for name, note in notes.items()}


class PersonName(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_null=True, **options)


class Named(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField(source="__str__")


class SongName(serializers.ModelSerializer):
    class Meta:
        model = Song
        fields = ["id", "external_id", "title", "singer"]


class SentenceInReview(serializers.ModelSerializer):
    """No score and no verdict: annotators see this too."""

    review = serializers.CharField(source="review.cleaned", help_text=_("The cleaned review that holds it."))
    likes = serializers.IntegerField(source="review.likes", allow_null=True)

    class Meta:
        model = Sentence
        fields = ["id", "text", "review", "start", "end", "likes"]
        extra_kwargs = described(start=_("Where it stands in the review, in Unicode code points."))


class SkippedRow(serializers.Serializer):
    row = serializers.IntegerField()
    reason = serializers.CharField()


class Added(serializers.Serializer):
    added = serializers.IntegerField()


def skipped_rows(skipped: Iterable[Skipped]) -> list[dict[str, Any]]:
    return [{"row": row, "reason": translated(reason.template, reason.values)} for row, reason in skipped]
