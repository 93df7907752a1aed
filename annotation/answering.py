"""An annotator's actions on one item. Each runs inside `queue.seated`, and each can safely be sent twice."""

from dataclasses import dataclass

from django.utils import timezone
from django.utils.translation import gettext_noop

from annotation.criteria import checked_mask
from annotation.models import LONGEST_NOTE, Answer, Campaign, EarlierAnswer, Item, Pass, Seat, Verdict
from annotation.queue import held_by_others
from annotation.settling import rewind, settle
from annotation.stats.ratings import answer_code
from workspace.errors import Conflict, Refusal

# Longer than this on one sentence is a break, not work.
LONGEST_SECONDS = 60


class NoSuchItem(Refusal):
    status = 404


@dataclass(frozen=True)
class Reply:
    """What an annotator says about an item. `token` names the request; `seconds` is how long the item was shown."""

    is_tip: bool
    criteria: int = 0
    reason: str = ""
    token: str = ""
    seconds: float | None = None


def checked_note(text: str) -> str:
    """A reason, note or comment, as it will be stored."""
    if len(text) > LONGEST_NOTE:
        raise Refusal("Keep it under %(count)s characters.", count=LONGEST_NOTE)
    return text.replace("\0", "").strip()


def answer(seat: Seat, item_id: int, reply: Reply) -> Answer | None:
    """Store the person's first answer. If they have one, return it unchanged; None for a replay of one undone."""
    item, answers, own = _open(seat, item_id)
    if own or _was_replaced(seat, item, reply):
        _release(seat, item)
        return own
    _require_running(seat.campaign)
    if item.has_history:
        _end_pass(seat, item)
    new = Answer(item=item, campaign=seat.campaign, person_id=seat.person_id, standing=_standing(seat, item))
    new.saw_others = bool(seat.saw_all_at and any(other.created_at < seat.saw_all_at for other in answers))
    _fill(new, reply, seat.campaign)
    new.save()
    _release(seat, item)
    seat.answered += 1
    if reply.seconds is not None and reply.seconds > 0:
        seat.timed_answers += 1
        seat.timed_seconds += min(reply.seconds, LONGEST_SECONDS)
    if item.state in (Item.State.OPEN, Item.State.STUCK) or new.standing == Answer.Standing.COUNTED:
        settle(seat.campaign, [(item, [*answers, new])])
    return new


def revise(seat: Seat, item_id: int, reply: Reply) -> Answer:
    """Change the person's answer and keep the old one. An item that had resolved itself is settled afresh."""
    item, answers, own = _open(seat, item_id)
    if own is None:
        raise Refusal("You have not answered this sentence.")
    if (reply.token and reply.token == own.token) or _was_replaced(seat, item, reply):
        return own
    _require_running(seat.campaign)
    earlier = as_earlier(own)
    # An inspector's verdict reaches the desk, exports and the guidelines, none of which records who saw it.
    if own.standing == Answer.Standing.COUNTED and item.verdicts.filter(source=Verdict.Source.INSPECTOR).exists():
        own.saw_others = True
    _fill(own, reply, seat.campaign)
    if (own.is_tip, own.criteria, own.reason) != (earlier.is_tip, earlier.criteria, earlier.reason):
        own.revised_at = timezone.now()
        own.save()
        earlier.save()
        _settle_with_history(seat, item, answers)
    return own


def skip(seat: Seat, item_id: int) -> None:
    _pass(seat, item_id, Pass.Why.SKIPPED, "")


def flag(seat: Seat, item_id: int, note: str = "") -> None:
    """Send a badly cut sentence to the inspector. Nobody else is dealt it meanwhile."""
    _pass(seat, item_id, Pass.Why.FLAGGED, checked_note(note))


def undo(seat: Seat, item_id: int) -> None:
    """Take back the person's answer, skip or flag, and put the item first in their hand if it has a place."""
    item, answers, own = _open(seat, item_id)
    _require_running(seat.campaign)
    if own:
        if own.saw_others or item.state in (Item.State.DECIDED, Item.State.EXCLUDED, Item.State.REOPENED):
            raise Conflict("This answer can no longer be undone. You can still revise it under “My answers”.")
        as_earlier(own).save()
        answers.remove(own)
        own.delete()
        seat.answered -= 1
    elif not _end_pass(seat, item):
        return
    _settle_with_history(seat, item, answers)
    rewind(seat.campaign, item.position)
    seat.cursor = min(seat.cursor, item.position)
    if item.state in Item.QUEUED and _standing(seat, item) != Answer.Standing.SURPLUS:
        seat.hand.insert(0, item.pk)


def _open(seat: Seat, item_id: int) -> tuple[Item, list[Answer], Answer | None]:
    """The item, all of its answers, and the person's own among them."""
    try:
        item = Item.objects.get(pk=item_id)
    except Item.DoesNotExist:
        item = None
    if item is None or item.campaign_id != seat.campaign_id:
        raise NoSuchItem(gettext_noop("This sentence is not in the campaign."))
    answers = list(Answer.objects.filter(item=item_id))
    return item, answers, next((answer for answer in answers if answer.person_id == seat.person_id), None)


def _require_running(campaign: Campaign) -> None:
    if campaign.state == Campaign.State.PAUSED:
        raise Conflict("This campaign is paused.")
    if campaign.state == Campaign.State.CLOSED:
        raise Conflict("This campaign is closed.")


def _was_replaced(seat: Seat, item: Item, reply: Reply) -> bool:
    earlier = item.has_history and reply.token
    return bool(earlier and item.earlier_answers.filter(person=seat.person_id, token=reply.token).exists())


def _standing(seat: Seat, item: Item) -> str:
    if item.state == Item.State.GOLD:
        return Answer.Standing.GOLD
    places = item.wanted - item.answered if item.state in Item.UNFINISHED else 0
    # Someone whose reservation has expired gets a place only if no one else holds it.
    if places and (item.pk in seat.hand or places > held_by_others(seat)[item.pk]):
        return Answer.Standing.COUNTED
    return Answer.Standing.SURPLUS


def _fill(answer: Answer, reply: Reply, campaign: Campaign) -> None:
    answer.is_tip, answer.token = reply.is_tip, reply.token
    answer.criteria = checked_mask(reply.is_tip, reply.criteria, both_aspects=campaign.both_aspects)
    answer.reason = checked_note(reply.reason)
    if campaign.wants_reasons and not answer.reason:
        raise Refusal("In a pilot campaign, each answer needs a short reason.")
    if not answer.saw_others:
        answer.blind_code = answer_code(answer.is_tip, answer.criteria)


def as_earlier(answer: Answer) -> EarlierAnswer:
    fields = ["item_id", "person_id", "is_tip", "criteria", "reason", "token"]
    return EarlierAnswer(**{name: getattr(answer, name) for name in fields})


def _release(seat: Seat, item: Item) -> None:
    seat.hand = [pk for pk in seat.hand if pk != item.pk]


def _pass(seat: Seat, item_id: int, why: str, note: str) -> None:
    item, answers, own = _open(seat, item_id)
    _require_running(seat.campaign)
    _release(seat, item)
    if own:
        return
    Pass.objects.update_or_create(item=item, person_id=seat.person_id, defaults={"why": why, "note": note})
    if why == Pass.Why.FLAGGED and item.state in Item.UNFINISHED:
        item.state = Item.State.FLAGGED
    _settle_with_history(seat, item, answers)


def _end_pass(seat: Seat, item: Item) -> bool:
    """Forget the person's skip or flag, if there is one."""
    passed = item.passes.filter(person=seat.person_id).first()
    if passed is None:
        return False
    if passed.saw_others:
        raise Conflict("You have seen other people's answers to this sentence, so you cannot answer it.")
    passed.delete()
    if item.state == Item.State.FLAGGED and not item.passes.filter(why=Pass.Why.FLAGGED).exists():
        item.state = Item.State.OPEN
        rewind(seat.campaign, item.position)
    return True


def _settle_with_history(seat: Seat, item: Item, answers: list[Answer]) -> None:
    item.has_history = True
    settle(seat.campaign, [(item, answers)])
