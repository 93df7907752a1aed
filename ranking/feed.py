"""Approved tips, and the log of their changes that lets a player stay in step."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, QuerySet

from ranking.models import Tip, TipChange
from workspace.locks import serialise


def approved_tips() -> QuerySet[Tip]:
    return Tip.objects.filter(state=Tip.State.APPROVED).order_by("song_id", "position")


def changes_since(cursor: int) -> QuerySet[TipChange]:
    """Each tip's latest change after `cursor`, oldest first. The last row's id is the next cursor; 0 starts afresh."""
    return TipChange.objects.filter(pk__gt=cursor).order_by("pk")


def announce(tips: Iterable[Tip], *, gone: bool = False) -> None:
    """Log tips that are approved or just were. Call it in the transaction that changed them."""
    changes = [
        TipChange(tip_id=tip.pk, song_id=tip.song_id, song_external_id=tip.song.external_id, withdrawn=True)
        if gone or tip.state != Tip.State.APPROVED
        else TipChange(
            tip_id=tip.pk,
            song_id=tip.song_id,
            song_external_id=tip.song.external_id,
            withdrawn=False,
            text=tip.text,
            position=tip.position,
        )
        for tip in tips
    ]
    if changes:
        # Otherwise a reader could pass an id whose transaction had yet to commit, and never see it.
        serialise("tip-changes")
        TipChange.objects.filter(tip_id__in=[change.tip_id for change in changes]).delete()
        TipChange.objects.bulk_create(changes)


def announce_new_song_ids() -> None:
    """Log again the approved tips of songs whose id at the music service has changed."""
    told = TipChange.objects.filter(tip_id=OuterRef("pk"), song_external_id=OuterRef("song__external_id"))
    announce(approved_tips().exclude(Exists(told)).select_related("song"))
