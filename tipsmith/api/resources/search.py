"""Search by impression. The index and the encoder are imported at the first search."""

from typing import TYPE_CHECKING

from django.http.response import HttpResponseBase
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from corpus.downloads import download
from corpus.models import Sentence
from retrieval import exports, upkeep
from retrieval.models import Impression, Method
from retrieval.query import LONGEST_QUERY, Query, TipStatus
from tipsmith.api.access import Call
from tipsmith.api.endpoints import endpoint
from tipsmith.api.inputs import Input, Row, Several, Values, Whole
from tipsmith.api.outputs import TABLE_TYPES, SentenceInReview, SongName
from tipsmith.api.resources.jobs import JobSerializer
from workspace.models import Job, Role

if TYPE_CHECKING:
    from retrieval.results import Found, Result
    from retrieval.song_search import SongResult

UNREAD = _("Sentences that are not indexed yet.")
WAIT = _("While the search model is being prepared, the answer is 409.")


class Marked(Input):
    """Words or a sentence to start from, and the results that were marked."""

    q = serializers.CharField(source="words", max_length=LONGEST_QUERY, required=False, help_text=_("The impression."))
    like = Row(Sentence.objects.all(), required=False, help_text=_("Or a sentence to find more like."))
    fit = Several(child=Whole(), default=list, help_text=_("Sentences that fit."))
    unfit = Several(child=Whole(), default=list)

    def validate(self, values: Values) -> Values:
        if not values.keys() & {"words", "like", "impression"}:
            raise serializers.ValidationError({"q": [_("Give some words to search for.")]})
        marks = dict.fromkeys(values.pop("fit"), True) | dict.fromkeys(values.pop("unfit"), False)
        return values | {"marks": marks}


class SearchQuery(Marked):
    impression = Row(Impression.objects.all(), required=False, help_text=_("Or a saved impression."))
    method = serializers.ChoiceField(Method.values, default=Method.MEANING.value)
    song = Whole(required=False)
    title = serializers.CharField(max_length=300, required=False)
    singer = serializers.CharField(max_length=300, required=False)
    genre = serializers.CharField(max_length=60, required=False)
    likes = Whole(max_value=2**31 - 1, required=False, help_text=_("At least this many."))
    tip = serializers.ChoiceField(TipStatus.values, required=False)
    exclude_literal = serializers.BooleanField(default=False, help_text=_("Leave out sentences that hold your words."))
    exclude_marked = serializers.BooleanField(default=False)
    top = Whole(min_value=1, max_value=1000, default=20)


class TipOnDesk(serializers.Serializer):
    id = serializers.IntegerField()
    state = serializers.CharField()


class Evidence(serializers.Serializer):
    score = serializers.FloatField(help_text=_("How near it is to the impression."))
    sentence = SentenceInReview()
    tip = TipOnDesk(allow_null=True)
    folded = serializers.IntegerField(help_text=_("How many near-copies it stands for."))


class FoundSentence(Evidence):
    song = SongName(source="sentence.song")


class FoundSong(serializers.Serializer):
    song = SongName()
    score = serializers.FloatField(help_text=_("The share of its sentences that fit, tempered for small songs."))
    fitting = serializers.IntegerField()
    sentences = serializers.IntegerField()
    evidence = Evidence(many=True)


class Closeness(serializers.Serializer):
    close = serializers.BooleanField(help_text=_("If false, these are the nearest that there are, but none is near."))
    more = serializers.BooleanField()
    unread = serializers.IntegerField(help_text=UNREAD)


class FoundSentences(Closeness):
    results = FoundSentence(many=True)


class FoundSongs(Closeness):
    results = FoundSong(many=True)


class MethodStatus(serializers.Serializer):
    method = serializers.CharField()
    version = serializers.IntegerField(
        source="version.number", allow_null=True, help_text=_("Null if it has no model.")
    )
    unread = serializers.IntegerField(help_text=UNREAD)


class Methods(serializers.Serializer):
    results = MethodStatus(many=True, source="*")


def _search(query: Values) -> tuple[Query, int]:
    top = query.pop("top")
    return Query(**query), top


@endpoint(_("Find sentences by impression"), Role.CURATOR, about=WAIT, query=SearchQuery, gives=FoundSentences)
def search_sentences(request: Call, query: Values) -> "Found[Result]":
    from retrieval.sentence_search import find_sentences

    return find_sentences(*_search(query))


@endpoint(_("Rank songs by impression"), Role.CURATOR, about=WAIT, query=SearchQuery, gives=FoundSongs)
def search_songs(request: Call, query: Values) -> "Found[SongResult]":
    from retrieval.song_search import rank_songs

    return rank_songs(*_search(query))


@endpoint(
    _("Download the sentences that a search finds"), Role.CURATOR, about=WAIT, query=SearchQuery, downloads=TABLE_TYPES
)
def export_search(request: Call, kind: str, query: Values) -> HttpResponseBase:
    found = search_sentences.view(request, query)
    return download("sentences", kind, exports.SENTENCE_COLUMNS, map(exports.sentence_row, found.results))


@endpoint(_("See how far each search method has indexed"), Role.CURATOR, gives=Methods)
def get_search_methods(request: Call) -> list[upkeep.Status]:
    return [upkeep.status_of(method) for method in upkeep.WITH_VECTORS]


@endpoint(_("Train TTA-Doc2Vec on the workspace"), Role.CURATOR, gives=JobSerializer, status=202)
def train_doc2vec(request: Call) -> Job:
    return upkeep.request_training(request.user)


@endpoint(_("Rebuild the search index"), Role.CURATOR)
def rebuild_index(request: Call) -> None:
    upkeep.request_rebuild(request.user)
