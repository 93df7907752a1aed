"""Songs by how far their tips have got."""

from django.db.models import Exists, OuterRef, QuerySet

from corpus.models import Song
from ranking.models import Tip


def _has(state: str) -> Exists:
    return Exists(Tip.objects.filter(song=OuterRef("pk"), state=state))


def awaiting(songs: QuerySet[Song]) -> QuerySet[Song]:
    """Those with a proposal that nobody has decided on, newest first."""
    return songs.filter(_has(Tip.State.PROPOSED)).order_by("-pk")


def finished(songs: QuerySet[Song]) -> QuerySet[Song]:
    return songs.filter(_has(Tip.State.APPROVED), ~_has(Tip.State.PROPOSED)).order_by("-pk")


def without_tips(songs: QuerySet[Song]) -> QuerySet[Song]:
    return songs.filter(~_has(Tip.State.APPROVED), ~_has(Tip.State.PROPOSED)).order_by("-pk")


def next_awaiting(song: Song) -> Song | None:
    """The song after this one in the queue, going round to the top at the end."""
    others = awaiting(Song.objects.exclude(pk=song.pk))
    return others.filter(pk__lt=song.pk).first() or others.first()
