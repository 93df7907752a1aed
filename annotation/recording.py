"""Answers that were given somewhere else, stored in bulk."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotation.answering import as_earlier, checked_note
from annotation.campaigns import Pick, new_items, reload
from annotation.models import Answer, Campaign, EarlierAnswer, Item, Seat
from annotation.settling import settle_stored
from annotation.stats.ratings import answer_code
from corpus.models import Sentence
from workspace.models import Person


class Record(NamedTuple):
    """One person's answer. Unlike one given on the form, a yes may lack criteria."""

    sentence: Sentence
    person: Person
    is_tip: bool
    criteria: int = 0
    reason: str = ""
    at: datetime | None = None


@transaction.atomic
def record_answers(campaign: Campaign, records: Sequence[Record]) -> int:
    """Store a few hundred answers, adding items as needed, and return how many were new or changed.

    An item that is added wants just the answers that it is given, in this call or later ones, and so is complete.
    A person's later record replaces their earlier one.
    """
    reload(campaign)
    added = new_items(campaign, [Pick(record.sentence.pk, record.sentence.song_id) for record in records])
    for item in added:
        item.wanted = 0
    Item.objects.bulk_create(added)
    held = Item.objects.filter(sentence__in={record.sentence.pk for record in records})
    items = {item.sentence_id: item for item in held if item.campaign_id == campaign.pk}
    stored = {(answer.item_id, answer.person_id): answer for answer in Answer.objects.filter(item__in=items.values())}
    given = {(items[r.sentence.pk].pk, r.person.pk): _as_answer(items[r.sentence.pk], r) for r in records}
    new = [answer for key, answer in given.items() if key not in stored]
    changed = {key: answer for key, answer in given.items() if key in stored and _said(stored[key]) != _said(answer)}

    EarlierAnswer.objects.bulk_create(as_earlier(stored[key]) for key in changed)
    Answer.objects.bulk_create(
        [*new, *changed.values()],
        update_conflicts=True,
        unique_fields=["item", "person"],
        update_fields=["is_tip", "criteria", "reason", "blind_code"],
    )
    for answer in changed.values():
        answer.item.has_history = True
    for item, count in Counter(answer.item for answer in new if answer.standing == Answer.Standing.COUNTED).items():
        item.wanted = max(item.wanted, item.answered + count)
    for person_id, count in Counter(answer.person_id for answer in new).items():
        seat, _ = campaign.seats.get_or_create(person_id=person_id, defaults={"is_active": False})
        Seat.objects.filter(pk=seat.pk).update(answered=F("answered") + count)
    settle_stored(campaign, list(dict.fromkeys(answer.item for answer in [*new, *changed.values()])))
    return len(new) + len(changed)


def _as_answer(item: Item, record: Record) -> Answer:
    criteria = record.criteria if record.is_tip else 0
    return Answer(
        item=item,
        campaign_id=item.campaign_id,
        person=record.person,
        is_tip=record.is_tip,
        criteria=criteria,
        reason=checked_note(record.reason),
        standing=Answer.Standing.GOLD if item.state == Item.State.GOLD else Answer.Standing.COUNTED,
        blind_code=answer_code(record.is_tip, criteria),
        created_at=record.at or timezone.now(),
    )


def _said(answer: Answer) -> tuple[bool, int, str]:
    return answer.is_tip, answer.criteria, answer.reason
