"""What a curator does to tips. Each action can be undone, and each is in the audit log.

`revision`, where a caller gives it, is the tip's as the person last saw it: a stale or repeated request is refused.
"""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from corpus.models import Sentence, Song
from ranking.feed import announce
from ranking.judgements import judgements_of
from ranking.models import Step, Tip
from ranking.preferences import current_settings
from ranking.proposals import after_last, hold, propose_at, standing_tips, tip_from, untouched
from workspace.audit import audit
from workspace.errors import Conflict, Refusal
from workspace.models import Person


@transaction.atomic
def propose(sentence: Sentence, by: Person) -> Tip:
    """Put a sentence on its song's desk. If the same words are already there, return that tip."""
    hold(sentence.song_id)
    if tip := Tip.objects.filter(song_id=sentence.song_id, fingerprint=sentence.fingerprint).first():
        if tip.state == Tip.State.REJECTED:
            raise Refusal("This sentence was rejected. It can be restored at the song's desk.")
        return tip
    judgement = judgements_of(sentence.song_id, [sentence.fingerprint]).get(sentence.fingerprint)
    if sentence.is_retired or (judgement and not judgement.is_tip):
        raise Refusal("The team has judged that this sentence is not a tip.")
    tip = tip_from(sentence, Tip.Origin.CURATOR, after_last(sentence.song_id))
    tip.save()
    Step.objects.create(tip=tip, person=by)
    audit(by, "Proposed “%(tip)s” for “%(song)s”.", tip=tip, song=sentence.song)
    return tip


@transaction.atomic
def propose_next(song: Song) -> Tip:
    """Ask the model for one more tip."""
    hold(song.pk)
    if not (tips := propose_at(song.pk, [after_last(song.pk)])):
        raise Refusal("No other sentence of this song is good enough. Add reviews, or lower the quality floor.")
    return tips[0]


@transaction.atomic
def decide(tip: Tip, state: str, by: Person, reason: str = "", revision: int | None = None) -> Tip:
    """Approve a tip, reject it for a reason, or make it a proposal again. A rejected tip is replaced at once."""
    if state not in Tip.State.values:
        raise Refusal("A tip is proposed, approved or rejected.")
    rejecting = state == Tip.State.REJECTED
    if rejecting and reason not in Tip.Reason.values:
        raise Refusal("A rejection needs one of these reasons: %(reasons)s.", reasons=", ".join(Tip.Reason.values))
    tip = _held(tip, revision)
    if (tip.state, tip.reason) == (state, reason := reason if rejecting else ""):
        return tip
    stood = tip.state != Tip.State.REJECTED
    decided = state != Tip.State.PROPOSED
    step = _change(
        tip, by, state=state, reason=reason, decided_by_id=by.pk if decided else None,
        decided_at=timezone.now() if decided else None,
    )  # fmt: skip
    if rejecting:
        audit(by, "Rejected “%(tip)s” for “%(song)s” (%(reason)s).", tip=tip, song=tip.song, reason=reason)
    elif decided:
        audit(by, "Approved “%(tip)s” for “%(song)s”.", tip=tip, song=tip.song)
    else:
        audit(by, "Proposed “%(tip)s” for “%(song)s”.", tip=tip, song=tip.song)
    if rejecting and stood:
        step.replacements = [new.pk for new in propose_at(tip.song_id, [tip.position])]
        step.save(update_fields=["replacements"])
    return tip


@transaction.atomic
def edit(tip: Tip, text: str, by: Person, revision: int | None = None) -> Tip:
    """Trim a tip or fix a typo in it. Its sentence keeps the original."""
    tip = _held(tip, revision)
    text = " ".join(text.split())
    longest = max(current_settings().max_length, len(tip.sentence.text))
    if not 0 < len(text) <= longest or not text.isprintable():
        raise Refusal("A tip is 1 to %(longest)s characters of plain text.", longest=longest)
    if text != tip.text:
        audit(by, "Changed “%(before)s” to “%(tip)s” for “%(song)s”.", before=tip, tip=text, song=tip.song)
        _change(tip, by, text=text)
    return tip


@transaction.atomic
def move(tip: Tip, place: int, by: Person, revision: int | None = None) -> Tip:
    """Make the tip number `place`, from 1, among its song's approved and proposed tips."""
    tip = _held(tip, revision)
    if tip.state == Tip.State.REJECTED:
        raise Refusal("A rejected tip has no place in the list.")
    if former := _put(tip, place):
        Step.objects.create(tip=tip, person=by, before={"place": former})
        audit(by, "Moved “%(tip)s” for “%(song)s”.", tip=tip, song=tip.song)
    return tip


@transaction.atomic
def undo(song: Song, by: Person) -> Tip | None:
    """Take back this person's latest action on the song's tips. Returns the tip, unless undoing removed it."""
    hold(song.pk)
    step = Step.objects.filter(tip__song=song, person=by).select_related("tip__song").order_by("pk").last()
    if step is None:
        raise Refusal("There is nothing of yours to undo on this song.")
    tip = step.tip
    if tip.steps.filter(pk__gt=step.pk).exists():
        raise Conflict("Someone else has changed that tip since, so your change cannot be undone.")
    audit(by, "Undid a change to “%(tip)s” for “%(song)s”.", tip=tip, song=song)
    step.delete()
    if step.before is None:
        tip.delete()
        return None
    untouched(Tip.objects.filter(pk__in=step.replacements, origin=Tip.Origin.MODEL)).delete()
    if "place" in step.before:
        _put(tip, step.before["place"])
    else:
        _save(tip, step.before)
        tip.refresh_from_db()
    return tip


@transaction.atomic
def withdraw_all(songs: QuerySet[Song]) -> None:
    """Remove these songs' tips, decided or not, as must be done before the songs themselves can be deleted."""
    tips = Tip.objects.filter(song__in=songs)
    announce(tips.filter(state=Tip.State.APPROVED).select_related("song"), gone=True)
    Step.objects.filter(tip__in=tips).delete()
    tips.delete()


def _held(tip: Tip, revision: int | None) -> Tip:
    """The tip as it is now, safe from other writers."""
    hold(tip.song_id)
    fresh = Tip.objects.select_related("song", "sentence").filter(pk=tip.pk).first()
    if fresh is None or revision not in (None, fresh.revision):
        raise Conflict("This tip has changed since you last saw it.")
    return fresh


def _change(tip: Tip, by: Person, **values: Any) -> Step:
    step = Step.objects.create(tip=tip, person=by, before={name: getattr(tip, name) for name in values})
    _save(tip, values)
    return step


def _save(tip: Tip, values: dict[str, Any]) -> None:
    was_approved = tip.state == Tip.State.APPROVED
    for name, value in values.items():
        setattr(tip, name, value)
    tip.revision += 1
    tip.save()
    if was_approved or tip.state == Tip.State.APPROVED:
        announce([tip])


def _put(tip: Tip, place: int) -> int | None:
    """Renumber the song's list with the tip at `place`. Returns its former place, or None if it has not moved."""
    tips = list(standing_tips(tip.song_id).select_related("song"))
    former, place = tips.index(tip) + 1, min(max(place, 1), len(tips))
    if place == former:
        return None
    tips.remove(tip)
    tips.insert(place - 1, tip)
    shifted = []
    for position, other in enumerate(tips, 1):
        if other.position != position:
            other.position = position
            shifted.append(other)
    tip.revision += 1
    Tip.objects.bulk_update({*shifted, tip}, ["position", "revision"])
    announce(other for other in shifted if other.state == Tip.State.APPROVED)
    return former
