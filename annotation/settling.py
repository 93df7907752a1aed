"""What an item's answers add up to: its state, and its verdict if they are unanimous."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.criteria import CRITERIA
from annotation.models import Answer, Campaign, Item, Pass, Seat, Verdict
from annotation.signals import verdicts_changed
from workspace.locks import serialise

State = Item.State
BATCH = 500
# Only an inspector moves an item on from these.
_HELD_BY_INSPECTOR = (State.GOLD, State.FLAGGED, State.REOPENED, State.DECIDED, State.EXCLUDED)


def lock_campaign(campaign_id: int) -> None:
    """Every change to a campaign's seats, items and answers goes through this, one transaction at a time."""
    serialise(f"campaign:{campaign_id}")


def untouched_by(person: Any, item: Any) -> Q:
    """A condition that the person has neither answered nor passed the item."""
    theirs = {"item": item, "person": person}
    return Q(~Exists(Answer.objects.filter(**theirs)), ~Exists(Pass.objects.filter(**theirs)))


def majority_criteria(answers: Sequence[Answer]) -> int:
    """The criteria that at least half of the answers ticked."""
    return sum(c.bit for c in CRITERIA if 2 * sum(1 for a in answers if a.criteria & c.bit) >= max(len(answers), 1))


def settle(campaign: Campaign, entries: Sequence[tuple[Item, Sequence[Answer]]]) -> None:
    """Save each item as its answers, all of which are given, now leave it."""
    outdated = [item for item, _ in entries if item.state in (State.AGREED, State.CRITERIA)]
    unanimous = [(item, verdict) for item, answers in entries if (verdict := _settle_one(campaign, item, answers))]
    # An upsert, because bulk_update's CASE expression takes ten times as long.
    Item.objects.bulk_create(
        [item for item, _ in entries],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["state", "wanted", "answered", "has_history", "version"],
    )
    withdraw_verdicts(outdated)
    if unanimous:
        Verdict.objects.bulk_create(verdict for _, verdict in unanimous)
    announce_verdicts([*outdated, *(item for item, _ in unanimous)])


def settle_stored(campaign: Campaign, items: Sequence[Item]) -> None:
    """`settle`, for items whose answers are not at hand."""
    for first in range(0, len(items), BATCH):
        batch, answers = items[first : first + BATCH], defaultdict(list)
        for answer in Answer.objects.filter(item__in=batch).order_by("pk"):
            answers[answer.item_id].append(answer)
        settle(campaign, [(item, answers[item.pk]) for item in batch])


def settle_unfinished(campaign: Campaign) -> None:
    """Sort out which items can still complete, after a change to the annotators or to what is wanted of them."""
    items, bump = campaign.items, F("version") + 1
    if campaign.state == Campaign.State.CLOSED:
        items.filter(state=State.OPEN).update(state=State.STUCK, version=bump)
    else:
        someone_left = Exists(_still_to_answer(campaign, OuterRef(OuterRef("pk"))))
        items.filter(someone_left, state=State.STUCK).update(state=State.OPEN, version=bump)
        items.filter(~someone_left, state=State.OPEN).update(state=State.STUCK, version=bump)
    with_surplus = campaign.answers.filter(standing=Answer.Standing.SURPLUS).values("item")
    may_be_complete = Q(answered=F("wanted")) | Q(state=State.STUCK, pk__in=with_surplus)
    settle_stored(campaign, list(items.filter(may_be_complete, state__in=[State.OPEN, State.STUCK])))
    rewind(campaign, 0)


def rewind(campaign: Campaign, position: int) -> None:
    """Make every annotator's search for work start no later than `position`."""
    campaign.seats.filter(cursor__gt=position).update(cursor=position)


def withdraw_verdicts(items: Sequence[Item]) -> None:
    if items:
        Verdict.objects.filter(item__in=items, withdrawn_at=None).update(withdrawn_at=timezone.now())


def announce_verdicts(items: Iterable[Item]) -> None:
    if songs := {item.sentence_id: item.song_id for item in items}:
        verdicts_changed.send(Verdict, sentence_ids=list(songs), song_ids=list(set(songs.values())))


def _settle_one(campaign: Campaign, item: Item, answers: Sequence[Answer]) -> Verdict | None:
    counted = [answer for answer in answers if answer.standing == Answer.Standing.COUNTED]
    item.answered = len(counted)
    item.version += 1
    if item.state in _HELD_BY_INSPECTOR:
        return None
    if len(counted) < item.wanted:
        if _can_complete(campaign, item, answers):
            item.state = State.OPEN
            return None
        counted += _count_surplus(answers, item.wanted - len(counted))
        item.answered = len(counted)
    if len(counted) < item.wanted:
        item.state = State.STUCK
        return None
    if len({answer.is_tip for answer in counted}) > 1:
        item.state = State.SPLIT
        return None
    criteria = majority_criteria(counted)
    item.state = State.CRITERIA if not criteria and any(answer.criteria for answer in counted) else State.AGREED
    return Verdict(
        sentence_id=item.sentence_id,
        item=item,
        is_tip=counted[0].is_tip,
        criteria=criteria,
        source=Verdict.Source.UNANIMOUS,
    )


def _can_complete(campaign: Campaign, item: Item, answers: Sequence[Answer]) -> bool:
    """Whether anyone is left to answer. Counting settles it for most items, without a query."""
    if campaign.state == Campaign.State.CLOSED:
        return False
    if not item.has_history and len(answers) < campaign.annotator_count:
        return True
    return _still_to_answer(campaign, item.pk).exists()


def _still_to_answer(campaign: Campaign, item: Any) -> QuerySet[Seat]:
    return Seat.objects.filter(untouched_by(OuterRef("person"), item), campaign=campaign, is_active=True)


def _count_surplus(answers: Sequence[Answer], places: int) -> list[Answer]:
    """Let late answers fill places that nobody else will."""
    late = [answer for answer in answers if answer.standing == Answer.Standing.SURPLUS][:places]
    for answer in late:
        answer.standing = Answer.Standing.COUNTED
        answer.save(update_fields=["standing"])
    return late
