"""What a player needs: the approved tips, and their changes."""

from typing import Any

import django_filters
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from ranking.feed import approved_tips, changes_since
from ranking.models import Tip, TipChange
from tipsmith.api.access import Call
from tipsmith.api.endpoints import endpoint
from tipsmith.api.inputs import IdFilter, Input, Values, Whole
from tipsmith.api.outputs import SongName
from tipsmith.api.paging import limit_field
from workspace.errors import Conflict
from workspace.models import Role

POSITION = _("Show a song's tips in rising order of this. There may be gaps.")


class ApprovedTip(serializers.Serializer):
    id = serializers.IntegerField()
    song = SongName()
    text = serializers.CharField()
    position = serializers.IntegerField(help_text=POSITION)


class SongOfTip(django_filters.FilterSet):
    song = IdFilter()
    song_external_id = django_filters.CharFilter("song__external_id")

    class Meta:
        model = Tip
        fields: list[str] = []


class FeedQuery(Input):
    cursor = Whole(default=0, help_text=_("The `cursor` of your last answer. 0 starts from nothing."))
    limit = limit_field()


class Change(serializers.Serializer):
    tip = serializers.IntegerField(source="tip_id")
    song = serializers.IntegerField(source="song_id")
    song_external_id = serializers.CharField()
    withdrawn = serializers.BooleanField(help_text=_("If true, stop showing the tip; otherwise add or replace it."))
    text = serializers.CharField()
    position = serializers.IntegerField(allow_null=True, help_text=POSITION)
    at = serializers.DateTimeField()


class Feed(serializers.Serializer):
    changes = Change(many=True)
    cursor = serializers.IntegerField(help_text=_("Store it together with the changes, and send it next time."))
    more = serializers.BooleanField(help_text=_("Whether more changes are waiting now."))


@endpoint(_("List approved tips, song by song"), Role.CURATOR, for_players=True, lists=ApprovedTip, filters=SongOfTip)
def list_approved_tips(request: Call) -> QuerySet[Tip]:
    shown = ["text", "position", *(f"song__{name}" for name in SongName.Meta.fields)]
    return approved_tips().select_related("song").only(*shown).order_by("song_id", "position", "pk")


@endpoint(
    _("Read the tips that changed since a cursor"),
    Role.CURATOR,
    about=_("Each tip's latest change, oldest first: an approval, an edit, a move or a withdrawal."),
    for_players=True,
    query=FeedQuery,
    gives=Feed,
)
def read_feed(request: Call, query: Values) -> dict[str, Any]:
    cursor, limit = query["cursor"], query["limit"]
    # Waiting at a cursor that was never given out would skip every change up to it.
    if cursor and not TipChange.objects.filter(pk__gte=cursor).exists():
        raise Conflict("This cursor is ahead of the feed. Forget the tips that you hold, and start again from 0.")
    found = list(changes_since(cursor)[: limit + 1])
    changes = found[:limit]
    return {"changes": changes, "cursor": changes[-1].pk if changes else cursor, "more": len(found) > limit}
