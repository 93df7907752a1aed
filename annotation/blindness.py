"""Nobody sees others' answers, a verdict or a model's score for a sentence that they may still answer.

The rule is per person and sentence, whatever their roles. Whatever shows answers also records that they were seen,
because a later edit is then no longer independent and stays out of kappa.
"""

from collections.abc import Collection
from typing import TypeVar

from django.db import transaction
from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.models import Answer, Campaign, Item, Pass, Seat
from annotation.settling import lock_campaign
from workspace.models import Person

Row = TypeVar("Row", bound=Model)


def open_to(person: Person) -> QuerySet[Item]:
    """The items that the person may still answer. A paused campaign, a skip and a flag can all be undone."""
    campaigns = list(_open_seats(person).values_list("campaign", flat=True)) if person.is_annotator else []
    if not campaigns:
        return Item.objects.none()
    theirs = {"item": OuterRef("pk"), "person": person}
    return Item.objects.filter(
        ~Exists(Answer.objects.filter(**theirs)),
        ~Exists(Pass.objects.filter(**theirs, saw_others=True)),
        # Written so that neither index on the state tempts SQLite away from the one on the sentence.
        Q(queued=True) | Q(state=Item.State.FLAGGED),
        campaign__in=campaigns,
    )


def is_hidden(person: Person, sentence: str = "sentence") -> Exists:
    """A condition that the sentence at this path is one that the person may still answer."""
    return Exists(open_to(person).filter(sentence=OuterRef(sentence)))


def visible(rows: QuerySet[Row], person: Person, sentence: str = "sentence") -> QuerySet[Row]:
    """Leave out rows, such as verdicts, about sentences that the person may still answer."""
    return rows.filter(~is_hidden(person, sentence))


def hidden_among(person: Person, sentence_ids: Collection[int]) -> set[int]:
    """Those of a page's sentences whose verdict and score must not be shown to the person."""
    return set(open_to(person).filter(sentence__in=sentence_ids).values_list("sentence", flat=True))


def answers_for(person: Person, campaign: Campaign | None = None) -> QuerySet[Answer]:
    """Everyone's answers that an inspector may see, for a list or an export. Records that they have seen them."""
    campaigns = Campaign.objects.filter(pk=campaign.pk) if campaign else Campaign.objects.all()
    items = visible(Item.objects.filter(campaign__in=campaigns), person)
    with transaction.atomic():
        mark_seen(person, items)
        Pass.objects.filter(person=person, item__in=items.filter(answered__gt=0)).update(saw_others=True)
        outside = campaigns.exclude(pk__in=_open_seats(person).values("campaign"))
        Seat.objects.bulk_create(
            [Seat(campaign=other, person=person, is_active=False, saw_all_at=timezone.now()) for other in outside],
            update_conflicts=True,
            unique_fields=["campaign", "person"],
            update_fields=["saw_all_at"],
        )
    answers = campaign.answers.all() if campaign else Answer.objects.all()
    return answers.filter(Q(person=person) | ~is_hidden(person, "item__sentence"))


def reveal(person: Person, item: Item) -> bool:
    """Whether the person may see the item's answers and verdict. If so, records that they have."""
    if hidden_among(person, [item.sentence_id]):
        return False
    if not person.is_annotator:
        return True
    mark_seen(person, [item])
    something_to_see = item.answered or item.state in (Item.State.DECIDED, Item.State.GOLD)
    if something_to_see and not item.answers.filter(person=person).exists():
        _rule_out(person, item)
    return True


def mark_seen(person: Person, items: QuerySet[Item] | Collection[Item]) -> None:
    """Fix the person's answers to these items for kappa. An item with no answer but theirs gives nothing away."""
    company = Q(item__answered__gt=1) | ~Q(standing=Answer.Standing.COUNTED)
    unseen = Answer.objects.filter(company, person=person, saw_others=False, item__in=items)
    if person.is_annotator and unseen.exists():
        unseen.update(saw_others=True)


def _open_seats(person: Person) -> QuerySet[Seat]:
    return Seat.objects.filter(person=person, is_active=True).exclude(campaign__state=Campaign.State.CLOSED)


def _rule_out(person: Person, item: Item) -> None:
    """Keep the item from the person, should it return to the queue or they join the campaign."""
    if item.passes.filter(person=person, saw_others=True).exists():
        return
    with transaction.atomic():
        lock_campaign(item.campaign_id)
        looked = {"why": Pass.Why.LOOKED, "saw_others": True}
        Pass.objects.update_or_create(item=item, person=person, defaults={"saw_others": True}, create_defaults=looked)
        Item.objects.filter(pk=item.pk).update(has_history=True)
        item.has_history = True
