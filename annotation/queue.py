"""Deal items to annotators.

Everyone walks the campaign in one order, which completes items early and keeps a song's items together.
A person's reservations are the *hand* on their seat. It expires as a whole, so nothing has to sweep it away.
"""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotation.models import Campaign, Item, Seat
from annotation.settling import lock_campaign, untouched_by
from workspace.errors import Refusal
from workspace.models import Person

HOLD = timedelta(minutes=5)
# The form keeps a hand in the browser, and it is topped up only when low, so most answers search for nothing.
FULL_HAND = 8
LOW_HAND = 2


class NotSeated(Refusal):
    status = 403


class Offer(NamedTuple):
    """A queued item that the person has not touched."""

    pk: int
    song_id: int
    position: int
    state: str
    wanted: int
    answered: int


def seats_of(person: Person) -> QuerySet[Seat]:
    """The person's places in campaigns, open or closed."""
    return Seat.objects.filter(person=person, is_active=True).select_related("campaign")


@contextmanager
def seated(campaign_id: int, person: Person) -> Iterator[Seat]:
    """The transaction in which an annotator takes and answers items. Their seat is saved at its end."""
    with transaction.atomic():
        lock_campaign(campaign_id)
        try:
            seat = seats_of(person).get(campaign=campaign_id)
        except Seat.DoesNotExist:
            raise NotSeated(gettext_noop("You are not an annotator in this campaign.")) from None
        now = timezone.now()
        if seat.held_until <= now:
            seat.hand = []
        yield seat
        seat.held_until = now + HOLD
        seat.save(
            update_fields=["hand", "held_until", "song_id", "cursor", "answered", "timed_answers", "timed_seconds"]
        )


def take(seat: Seat, size: int = 1) -> list[int]:
    """Reserve up to `size` items, counting those already held, and return the hand. Asking again changes nothing."""
    if seat.campaign.state != Campaign.State.RUNNING:
        seat.hand = []
    elif len(seat.hand) < min(size, LOW_HAND + 1):
        _deal(seat, size)
    return seat.hand


def drop_stale(seat: Seat) -> None:
    """Let go of held items that an inspector or a flag has since taken out of the queue."""
    queued = set(Item.objects.filter(pk__in=seat.hand, queued=True).values_list("pk", flat=True))
    seat.hand = [pk for pk in seat.hand if pk in queued]


def next_item(seat: Seat) -> Item | None:
    """The one item to show now, with its sentence, review and song."""
    drop_stale(seat)
    hand = take(seat)
    return Item.objects.select_related("sentence__review", "song").get(pk=hand[0]) if hand else None


def held_by_others(seat: Seat) -> Counter[int]:
    """How many other people hold each item."""
    hands = _other_seats(seat).filter(held_until__gt=timezone.now()).values_list("hand", flat=True)
    return Counter(pk for hand in hands for pk in hand)


def work_returns_at(seat: Seat) -> datetime | None:
    """For someone with an empty hand: when the first reservation in their way expires. None if no work is left."""
    wanted = set(_untouched(seat).values_list("pk", flat=True)[: FULL_HAND * seat.campaign.annotator_count])
    others = _other_seats(seat).values_list("held_until", "hand")
    return min((until for until, hand in others if wanted.intersection(hand)), default=None)


def items_left(seat: Seat) -> int:
    """About how many more items the person will get, if all annotators do an equal share."""
    campaign = seat.campaign
    # Beyond the next few hundred they have touched none, and counting those needs the index alone.
    near = list(_untouched(seat).values_list("position", flat=True)[:500])
    far = campaign.items.filter(queued=True, position__gt=near[-1]).count() if near else 0
    return math.ceil((len(near) + far) * min(1, campaign.answers_wanted / max(campaign.annotator_count, 1)))


def _other_seats(seat: Seat) -> QuerySet[Seat]:
    return Seat.objects.filter(campaign=seat.campaign_id, is_active=True).exclude(pk=seat.pk)


def _untouched(seat: Seat) -> QuerySet[Item]:
    queue = Item.objects.filter(campaign=seat.campaign_id, queued=True, position__gte=seat.cursor)
    return queue.filter(untouched_by(seat.person_id, OuterRef("pk"))).order_by("position")


def _deal(seat: Seat, size: int) -> None:
    campaign = seat.campaign
    held = held_by_others(seat)
    rivals = max(campaign.annotator_count - campaign.answers_wanted, 0)
    enough = len(held) + FULL_HAND * (2 + rivals)
    offers = [Offer(*row) for row in _untouched(seat).values_list(*Offer._fields)[:enough]]
    if offers:
        seat.cursor = offers[0].position
    free = _fullest_first([offer for offer in offers if offer.pk not in seat.hand and _places(offer) > held[offer.pk]])
    # Near the end, holding items ahead would leave others with none.
    fair_share = max(1, (len(free) + len(seat.hand)) // (1 + rivals))
    while free and len(seat.hand) < min(size, fair_share):
        offer = next((offer for offer in free if offer.song_id == seat.song_id), free[0])
        free.remove(offer)
        seat.hand.append(offer.pk)
        seat.song_id = offer.song_id


def _places(offer: Offer) -> float:
    """How many more people may answer it. Everyone answers a gold item."""
    return math.inf if offer.state == Item.State.GOLD else offer.wanted - offer.answered


def _fullest_first(offers: list[Offer]) -> list[Offer]:
    """A gold item never nears completion, so it keeps its place behind the item before it."""
    places, last = {}, 0
    for offer in offers:
        places[offer] = last = last if offer.state == Item.State.GOLD else offer.wanted - offer.answered
    return sorted(offers, key=places.__getitem__)
