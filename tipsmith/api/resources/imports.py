"""Submitting reviews. JSON goes through the same reader as a file, so it is cleaned and reported alike."""

import json
from itertools import islice
from typing import Any

import django_filters
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from corpus.files import limits
from corpus.files.columns import REVIEW_FIELDS
from corpus.files.flags import choices_from
from corpus.files.reviews import Choices, ReviewFile, read_reviews
from corpus.importing.submitting import submit_reviews
from corpus.importing.undoing import undo_import
from corpus.models import Import, Song
from ranking.scheduling import open_ranking_jobs
from tipsmith.api.access import Call
from tipsmith.api.endpoints import endpoint
from tipsmith.api.inputs import Input, Row, Several, Upload, Values
from tipsmith.api.outputs import PersonName, SkippedRow, described, skipped_rows
from tipsmith.api.resources.jobs import JobSerializer
from tipsmith.api.resources.songs import SongSerializer
from workspace.messages import translated
from workspace.models import Role

MOST_REVIEWS = 50_000  # in a JSON body; more go as a file
PREVIEWED_ROWS = 20
AS_SENTENCES = _("Each row is one ready sentence; do not clean or cut it")


@extend_schema_field(
    {
        "type": "object",
        "required": ["text"],
        "properties": {
            "text": {"type": "string", "maxLength": limits.REVIEW_CHARACTERS},
            "likes": {"type": ["integer", "string", "null"]},
            **{name: {"type": "string"} for name in ("song_id", "song", "singer")},
        },
    }
)
class RawReview(serializers.DictField):
    """Left to the reader, which names a bad row and keeps the others."""


class Reviews(Input):
    reviews = Several(child=RawReview(), max_length=MOST_REVIEWS, allow_empty=False)
    as_sentences = serializers.BooleanField(default=False, help_text=AS_SENTENCES)


class SongWithReviews(Reviews):
    song = SongSerializer(required=False, help_text=_("Leave it out if each review names its own song."))

    def validate(self, values: Values) -> Values:
        # A file's reviews would go to a song named after the file, and a body has no name.
        if "song" not in values and not all(row.get("song") or row.get("song_id") for row in values["reviews"]):
            raise serializers.ValidationError({"song": [_("Give it, or give each review a song or a song_id.")]})
        return values


class ReviewsFile(Upload):
    into = Row(Song.objects.all(), required=False, help_text=_("The id of the song that gets all of the reviews."))
    song = serializers.CharField(required=False, help_text=_("The title for rows that name no song."))
    singer = serializers.CharField(required=False)
    as_sentences = serializers.BooleanField(default=False, help_text=AS_SENTENCES)
    header = serializers.BooleanField(default=None, allow_null=True, help_text=_("Detected if left out."))

    def get_fields(self) -> dict[str, Any]:
        note = _("A heading, a number from 1, or `none` to leave it unread.")
        columns = {f"{name}_column": serializers.CharField(required=False, help_text=note) for name in REVIEW_FIELDS}
        return super().get_fields() | columns


class ListedImport(serializers.ModelSerializer):
    created_by = PersonName()
    job = JobSerializer(allow_null=True)

    class Meta:
        model = Import
        fields = [
            *("id", "name", "state", "songs", "new_songs", "reviews", "duplicates", "likes_changed", "skipped"),
            *("job", "created_by", "created_at"),
        ]
        extra_kwargs = described(
            songs=_("How many the file holds."),
            reviews=_("How many were added."),
            duplicates=_("Stored before, or repeated in the file."),
        )


class ImportSerializer(ListedImport):
    busy = serializers.SerializerMethodField(help_text=_("True until the reviews are stored and their tips found."))
    song_ids = serializers.ListField(child=serializers.IntegerField(), help_text=_("Filled once it is done."))
    notes = serializers.ListField(child=serializers.CharField())
    skipped_rows = serializers.SerializerMethodField()

    class Meta(ListedImport.Meta):
        fields = [*ListedImport.Meta.fields, "busy", "song_ids", "notes", "skipped_rows"]

    def get_busy(self, record: Import) -> bool:
        return bool((record.job and record.job.is_open) or open_ranking_jobs(record.song_ids))

    @extend_schema_field(SkippedRow(many=True))
    def get_skipped_rows(self, record: Import) -> list[dict[str, Any]]:
        return [{"row": row, "reason": reason} for row, reason in record.skips]


class ImportFilters(django_filters.FilterSet):
    class Meta:
        model = Import
        fields = ["state"]


class PreviewedReview(serializers.Serializer):
    row = serializers.IntegerField()
    song_id = serializers.CharField(source="song.song_id")
    song = serializers.CharField(source="song.title")
    singer = serializers.CharField(source="song.singer")
    text = serializers.CharField()
    likes = serializers.IntegerField(allow_null=True)


class Preview(serializers.Serializer):
    encoding = serializers.CharField()
    columns = serializers.DictField(child=serializers.CharField(), help_text=_("The column read for each field."))
    reviews = PreviewedReview(many=True)
    notes = serializers.ListField(child=serializers.CharField())
    skipped_rows = SkippedRow(many=True)


def _with_job() -> QuerySet[Import]:
    """In one query, so that the import and its job are seen at the same moment."""
    return Import.objects.select_related("job", "created_by")


def _submit_json(request: Call, body: Values, song: Song | None) -> Import:
    choices = Choices(encoding="utf_8", as_sentences=body["as_sentences"])
    reading = read_reviews(json.dumps(body["reviews"]).encode(), "API.json", choices)
    return submit_reviews(reading, song.title if song else "API", request.user, song)


@endpoint(
    _("Submit a song with its reviews"),
    Role.CURATOR,
    about=_("A song that is already stored, by its `external_id` or else its title and singer, gets the new reviews."),
    takes=SongWithReviews,
    gives=ImportSerializer,
    status=202,
)
def submit_song(request: Call, body: Values) -> Import:
    return _submit_json(request, body, Song(**body["song"]) if "song" in body else None)


@endpoint(_("Add reviews to a song"), Role.CURATOR, takes=Reviews, gives=ImportSerializer, status=202)
def add_reviews(request: Call, song: int, body: Values) -> Import:
    return _submit_json(request, body, get_object_or_404(Song, pk=song))


@endpoint(_("Submit a file of reviews"), Role.CURATOR, takes=ReviewsFile, gives=ImportSerializer, status=202)
def submit_file(request: Call, body: Values) -> Import:
    data, name = body["file"]
    return submit_reviews(read_reviews(data, name, choices_from(body)), name, request.user, body.get("into"))


@endpoint(_("See how a file's first rows would be read"), Role.CURATOR, takes=ReviewsFile, gives=Preview)
def preview_file(request: Call, body: Values) -> dict[str, Any]:
    data, name = body["file"]
    file = ReviewFile(data, name, choices_from(body))
    reviews = list(islice(file, PREVIEWED_ROWS))
    return {
        "encoding": file.table.encoding,
        "columns": {field: file.table.label(column) for field, column in file.table.columns.items()},
        "reviews": reviews,
        "notes": [translated(note.template, note.values) for note in file.notes],
        "skipped_rows": skipped_rows(file.skipped[:PREVIEWED_ROWS]),
    }


@endpoint(_("List imports, newest first"), Role.CURATOR, lists=ListedImport, filters=ImportFilters)
def list_imports(request: Call) -> QuerySet[Import]:
    return _with_job().defer("song_ids", "skipped_rows").order_by("-pk")


@endpoint(_("Get an import's progress and result"), Role.CURATOR, gives=ImportSerializer)
def get_import(request: Call, id: int) -> Import:
    return get_object_or_404(_with_job(), pk=id)


@endpoint(_("Undo an import that nobody has worked on"), Role.CURATOR, gives=ImportSerializer, status=202)
def take_back_import(request: Call, id: int) -> Import:
    undo_import(get_object_or_404(Import, pk=id), request.user)
    return _with_job().get(pk=id)
