"""The curator's desk."""

from typing import Any

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from corpus.downloads import download
from corpus.models import Sentence, Song
from ranking import desk
from ranking.exports import COLUMNS, tip_rows
from ranking.feed import approved_tips
from ranking.judgements import yet_to_label
from ranking.models import Tip
from ranking.scheduling import rank_later
from tipsmith.api.access import Call
from tipsmith.api.endpoints import endpoint
from tipsmith.api.inputs import Input, Row, Values, Whole
from tipsmith.api.outputs import TABLE_TYPES, PersonName, SentenceInReview, described
from tipsmith.api.resources.feed import SongOfTip
from tipsmith.api.resources.jobs import JobSerializer
from workspace.models import Job, Role


class Why(serializers.ModelSerializer):
    model_version = serializers.IntegerField(source="version.number", allow_null=True)

    class Meta:
        model = Tip
        fields = ["origin", "score", "style", "content", "novelty", "criterion", "model_version"]
        extra_kwargs = described(
            style=_("The probability of being a tip."),
            content=_("The share of the song's candidates with a lower content score."),
            novelty=_("The part of it that the tips before it do not cover."),
            criterion=_("The criterion that the model suggests."),
        )


class TipSerializer(serializers.ModelSerializer):
    sentence = SentenceInReview()
    decided_by = PersonName()
    why = Why(source="*", allow_null=True, help_text=_("Null while you may still answer the sentence in a campaign."))

    class Meta:
        model = Tip
        fields = [
            *("id", "song", "text", "state", "reason", "position", "revision"),
            *("decided_by", "decided_at", "sentence", "why"),
        ]
        extra_kwargs = described(
            text=_("As listeners see it. The sentence keeps the original."),
            revision=_("Grows with each change that a person makes."),
        )

    def to_representation(self, tip: Any) -> dict[str, Any]:
        return super().to_representation(tip) | ({"why": None} if tip.is_hidden else {})


class TipFilters(SongOfTip):
    class Meta(SongOfTip.Meta):
        fields = ["state"]


class Proposal(Input):
    sentence = Row(Sentence.objects.all())


class Revised(Input):
    revision = Whole(
        required=False, help_text=_("The tip's, as you last saw it. If it has changed since, you get 409.")
    )


class Decision(Revised):
    state = serializers.ChoiceField(Tip.State.values)
    reason = serializers.ChoiceField(Tip.Reason.values, required=False, help_text=_("A rejection needs one."))


class Wording(Revised):
    text = serializers.CharField()


class Place(Revised):
    place = Whole(min_value=1, help_text=_("From 1, among the song's approved and proposed tips."))


class ExportedTips(Input):
    song = Row(Song.objects.all(), required=False)


def _tips(request: Call) -> QuerySet[Tip]:
    tips = Tip.objects.select_related("sentence__review", "version", "decided_by").defer("version__report")
    return tips.annotate(is_hidden=yet_to_label(request.user))


def shown(request: Call, tip: Tip) -> Tip:
    return get_object_or_404(_tips(request), pk=tip.pk)


@endpoint(_("List tips, song by song in the desk's order"), Role.CURATOR, lists=TipSerializer, filters=TipFilters)
def list_tips(request: Call) -> QuerySet[Tip]:
    return _tips(request).order_by("song_id", "position", "pk")


@endpoint(_("Propose a sentence as a tip"), Role.CURATOR, takes=Proposal, gives=TipSerializer, status=201)
def propose_tip(request: Call, body: Values) -> Tip:
    return shown(request, desk.propose(body["sentence"], request.user))


@endpoint(_("Get a tip"), Role.CURATOR, gives=TipSerializer)
def get_tip(request: Call, tip: int) -> Tip:
    return get_object_or_404(_tips(request), pk=tip)


@endpoint(
    _("Approve, reject or restore a tip"),
    Role.CURATOR,
    about=_("The next best sentence takes a rejected tip's place at once."),
    takes=Decision,
    gives=TipSerializer,
)
def decide_tip(request: Call, tip: int, body: Values) -> Tip:
    return shown(request, desk.decide(get_object_or_404(Tip, pk=tip), by=request.user, **body))


@endpoint(_("Trim a tip or fix a typo"), Role.CURATOR, takes=Wording, gives=TipSerializer)
def edit_tip(request: Call, tip: int, body: Values) -> Tip:
    return shown(request, desk.edit(get_object_or_404(Tip, pk=tip), by=request.user, **body))


@endpoint(_("Move a tip up or down its song's list"), Role.CURATOR, takes=Place, gives=TipSerializer)
def move_tip(request: Call, tip: int, body: Values) -> Tip:
    return shown(request, desk.move(get_object_or_404(Tip, pk=tip), by=request.user, **body))


@endpoint(_("Ask the model for one more tip"), Role.CURATOR, gives=TipSerializer, status=201)
def propose_next_tip(request: Call, song: int) -> Tip:
    return shown(request, desk.propose_next(get_object_or_404(Song, pk=song)))


@endpoint(_("Undo your latest change to a song's tips"), Role.CURATOR)
def undo_tip_change(request: Call, song: int) -> None:
    desk.undo(get_object_or_404(Song, pk=song), request.user)


@endpoint(_("Rank a song again; decisions stay"), Role.CURATOR, gives=JobSerializer, status=202)
def rank_song(request: Call, song: int) -> Job:
    return rank_later([get_object_or_404(Song, pk=song).pk], request.user)[0]


@endpoint(_("Download approved tips"), Role.CURATOR, query=ExportedTips, downloads=TABLE_TYPES)
def export_tips(request: Call, kind: str, query: Values) -> HttpResponseBase:
    return download("tips", kind, list(COLUMNS), tip_rows(approved_tips().filter(**query), request.user))
