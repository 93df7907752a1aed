"""Songs, their details and their reviews."""

from typing import Any

import django_filters
from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from corpus.importing.details import import_details
from corpus.models import MOST_LIKED, Review, Sentence, Song
from corpus.songs import DETAILS, find_songs, save_song
from ranking import queue
from tipsmith.api.access import Call
from tipsmith.api.endpoints import endpoint
from tipsmith.api.inputs import Input, Upload, Values
from tipsmith.api.outputs import SkippedRow, described, skipped_rows
from workspace.models import Role

LONG_DETAILS = ["lyrics", "description", "film_description"]
SHELVES = {"awaiting": queue.awaiting, "finished": queue.finished, "none": queue.without_tips}


class SongSerializer(Input, serializers.ModelSerializer):
    class Meta:
        model = Song
        fields = ["id", *DETAILS, "review_count", "is_sample", "created_at"]
        read_only_fields = ["review_count", "is_sample", "created_at"]
        # `save_song` checks that the id is free, and an import takes a known id to mean that song.
        extra_kwargs = described(
            genre=_("`absolute`, `rock`, `film`, `chinese-pop`, `eajk-pop`, a name of your own, or empty.")
        ) | {"external_id": {"help_text": _("Song id at your service"), "validators": []}}


class ListedSong(SongSerializer):
    class Meta(SongSerializer.Meta):
        fields = [name for name in SongSerializer.Meta.fields if name not in LONG_DETAILS]


class SongFilters(django_filters.FilterSet):
    q = django_filters.CharFilter(method="by_words", help_text=_("Words of the title or singer."))
    tips = django_filters.ChoiceFilter(
        method="by_shelf",
        choices=[(name, name) for name in SHELVES],
        help_text=_("`awaiting` is the desk's queue: songs with an undecided tip."),
    )

    class Meta:
        model = Song
        fields = ["external_id", "singer", "genre"]

    def by_words(self, songs: QuerySet[Song], name: str, words: str) -> QuerySet[Song]:
        return songs & find_songs(words)

    def by_shelf(self, songs: QuerySet[Song], name: str, shelf: str) -> QuerySet[Song]:
        return SHELVES[shelf](songs)


class ReviewSentence(serializers.Serializer):
    id = serializers.IntegerField()
    text = serializers.CharField()


class ReviewSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    text = serializers.CharField()
    likes = serializers.IntegerField(allow_null=True)
    sentences = ReviewSentence(many=True, source="in_use", help_text=_("Empty until a job has cut the review."))


class DetailsResult(serializers.Serializer):
    added = serializers.IntegerField()
    changed = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    skipped = SkippedRow(many=True)


@endpoint(_("List songs, newest first"), Role.CURATOR, lists=ListedSong, filters=SongFilters)
def list_songs(request: Call) -> QuerySet[Song]:
    return Song.objects.defer(*LONG_DETAILS).order_by("-pk")


@endpoint(_("Add a song without reviews"), Role.CURATOR, takes=SongSerializer, gives=SongSerializer, status=201)
def add_song(request: Call, body: Values) -> Song:
    return save_song(Song(**body), request.user)


@endpoint(_("Get a song"), Role.CURATOR, gives=SongSerializer)
def get_song(request: Call, song: int) -> Song:
    return get_object_or_404(Song, pk=song)


@endpoint(_("Change a song's details"), Role.CURATOR, takes=SongSerializer, gives=SongSerializer)
def change_song(request: Call, song: int, body: Values) -> Song:
    found = get_object_or_404(Song, pk=song)
    vars(found).update(body)
    return save_song(found, request.user)


@endpoint(_("Import many songs' details from a table"), Role.CURATOR, takes=Upload, gives=DetailsResult)
def import_song_details(request: Call, body: Values) -> dict[str, Any]:
    data, name = body["file"]
    result = import_details(data, name, request.user, body["encoding"])
    return vars(result) | {"skipped": skipped_rows(result.skipped)}


@endpoint(_("List a song's reviews, most liked first"), Role.CURATOR, lists=ReviewSerializer)
def list_reviews(request: Call, song: int) -> QuerySet[Review]:
    in_use = Prefetch("sentences", Sentence.objects.filter(is_retired=False).order_by("start"), to_attr="in_use")
    reviews = get_object_or_404(Song, pk=song).reviews.annotate(liked=MOST_LIKED.expression)
    return reviews.prefetch_related(in_use).order_by("-liked", "pk")
