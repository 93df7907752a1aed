"""An inspector's actions on one item.

Each takes the `version` of the item that the inspector saw, and is refused if anything has changed since.
None of them touches an answer.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Q, QuerySet

from annotation.answering import checked_note
from annotation.blindness import hidden_among, is_hidden, reveal
from annotation.campaigns import reload
from annotation.criteria import checked_mask, numbers_in
from annotation.guidelines import NOT_A_TIP, edit_guidelines, guidelines_of
from annotation.models import Answer, Campaign, Comment, Item, Pass, Seat, Verdict
from annotation.settling import announce_verdicts, rewind, settle_stored, withdraw_verdicts
from annotation.signals import retirement_changed
from corpus.cutting import add_sentences, new_sentence
from corpus.models import Sentence
from corpus.text.clauses import Cut
from workspace.audit import audit
from workspace.errors import Conflict, Refusal
from workspace.models import Person

State = Item.State


def items_to_inspect(person: Person, states: Sequence[str] = Item.FOR_INSPECTION) -> QuerySet[Item]:
    """Items in these states, less those whose state would tell the person about a sentence they have yet to answer."""
    tells_nothing = Q(state__in=[State.OPEN, State.FLAGGED])
    return Item.objects.filter(tells_nothing | ~is_hidden(person), state__in=states).order_by("pk")


def verdict_on(item: Item) -> Verdict | None:
    return item.verdicts.filter(withdrawn_at=None).select_related("person").first()


def give_verdict(item: Item, version: int, by: Person, *, is_tip: bool, criteria: int = 0, note: str = "") -> Verdict:
    """Decide an item, complete or not, in place of any verdict that it has."""
    with inspecting(item, version):
        if item.state == State.EXCLUDED:
            raise Refusal("This sentence is excluded. Reopen it first.")
        if item.state == State.GOLD and hidden_among(by, [item.sentence_id]):
            raise Refusal("Answer this sentence first, or leave the campaign.")
        mask = checked_mask(is_tip, criteria, both_aspects=item.campaign.both_aspects)
        withdraw_verdicts([item])
        verdict = item.verdicts.create(
            sentence_id=item.sentence_id,
            is_tip=is_tip,
            criteria=mask,
            note=checked_note(note),
            source=Verdict.Source.INSPECTOR,
            person=by,
        )
        item.state = State.GOLD if item.state == State.GOLD else State.DECIDED
        announce_verdicts([item])
    reveal(by, item)
    return verdict


def reopen(item: Item, version: int, by: Person, note: str = "") -> None:
    """Withdraw the verdict or the exclusion. The item waits for an inspector again, or for answers that it lacks."""
    with inspecting(item, version):
        if item.state != State.EXCLUDED and verdict_on(item) is None:
            raise Refusal("This item has no verdict to reopen.")
        if item.state == State.EXCLUDED:
            _set_retired(item, False)
        withdraw_verdicts([item])
        announce_verdicts([item])
        _note(item, by, Comment.Event.REOPENED, note)
        if item.drawn == Item.Drawn.GOLD:
            item.state = State.GOLD
        elif item.passes.filter(why=Pass.Why.FLAGGED).exists() and item.answered < item.wanted:
            item.state = State.FLAGGED
        elif item.answered < item.wanted or len(set(_counted(item).values_list("is_tip"))) > 1:
            _requeue(item)
        else:
            item.state = State.REOPENED


def send_back(item: Item, version: int, by: Person, note: str = "") -> None:
    """Deal a flagged or skipped item again, to those who passed on it too."""
    with inspecting(item, version):
        if item.state not in (State.FLAGGED, State.STUCK):
            raise Refusal("Only a flagged item, or one that cannot complete, can be sent back.")
        item.passes.filter(saw_others=False).delete()
        item.passes.update(why=Pass.Why.LOOKED)
        _requeue(item)
        if item.state == State.STUCK:
            raise Refusal("Nobody is left to answer it. Give a verdict, or add an annotator to the campaign.")
        _note(item, by, Comment.Event.RETURNED, note)


def exclude(item: Item, version: int, by: Person, note: str = "") -> None:
    """Retire the sentence from labels, tips and search."""
    with inspecting(item, version):
        _exclude(item)
        _note(item, by, Comment.Event.EXCLUDED, note)


def recut(item: Item, version: int, by: Person, pieces: Sequence[str]) -> list[Item]:
    """Exclude the sentence and queue in its place one or more pieces of its review, each copied exactly."""
    with inspecting(item, version):
        review, campaign = item.sentence.review, item.campaign
        cuts = _find_pieces(item.sentence, pieces)
        _exclude(item)
        known = {(other.start, other.end): other for other in review.sentences.filter(is_retired=False)}
        sentences = [known.get((cut.start, cut.end)) or new_sentence(review, cut) for cut in cuts]
        add_sentences([sentence for sentence in sentences if sentence.pk is None])
        place = {"song_id": item.song_id, "position": item.position, "wanted": campaign.answers_wanted}
        found = [campaign.items.get_or_create(sentence=sentence, defaults=place) for sentence in sentences]
        settle_stored(campaign, [new for new, created in found if created])
        rewind(campaign, item.position)
        _note(item, by, Comment.Event.RECUT, "\n".join(cut.text for cut in cuts))
    return [new for new, _ in found]


def make_example(item: Item, version: int, by: Person) -> None:
    """Add the sentence to the guidelines, under each criterion of its verdict or among what is no tip."""
    with inspecting(item, version):
        verdict = verdict_on(item)
        if verdict is None or (verdict.is_tip and not verdict.criteria):
            raise Refusal("Give a verdict first.")
        if item.sentence.items.filter(queued=True).exclude(campaign__state=Campaign.State.CLOSED).exists():
            raise Refusal("Annotators may still be dealt this sentence, so an example would give its answer away.")
        current, text = guidelines_of(item.campaign), " ".join(item.sentence.text.splitlines())
        keys = [str(number) for number in numbers_in(verdict.criteria)] or [NOT_A_TIP]
        longer = {key: list(dict.fromkeys([*current.examples[key], text])) for key in keys}
        edit_guidelines(item.campaign, by, text=current.text, examples=current.examples | longer, change=f"+ {text}")


def discussable() -> Q:
    """A condition on answers: their item is complete, and was no test of their author."""
    return ~Q(item__state__in=Item.UNFINISHED) & ~Q(standing=Answer.Standing.GOLD)


def discussed_answers(seat: Seat) -> QuerySet[Answer]:
    """The person's answers to items on which someone has written, and whose discussion is open to them."""
    written_on = Comment.objects.filter(event="", item__campaign=seat.campaign_id).values("item")
    return Answer.objects.filter(discussable(), item__in=written_on, person=seat.person_id)


def may_discuss(person: Person, item: Item) -> bool:
    """Inspectors may, and so may an item's own annotators once it is complete."""
    has_a_say = person.is_inspector or item.answers.filter(discussable(), person=person).exists()
    return has_a_say and not hidden_among(person, [item.sentence_id])


def comment(item: Item, by: Person, text: str) -> Comment:
    if not may_discuss(by, item):
        raise Refusal("The discussion opens to an item's annotators once it is complete.")
    if not checked_note(text):
        raise Refusal("Write a comment first.")
    return _note(item, by, "", text)


@contextmanager
def inspecting(item: Item, version: int) -> Iterator[None]:
    """The transaction in which an inspector changes an item, which is brought up to date first and saved after."""
    with transaction.atomic():
        campaign = item.campaign
        reload(campaign)
        item.refresh_from_db()
        item.campaign = campaign
        if item.version != version:
            raise Conflict("Someone changed this item after you opened it. Look at it again before you decide.")
        yield
        item.version = version + 1
        item.save(update_fields=["state", "version"])


def _counted(item: Item) -> QuerySet[Answer]:
    return item.answers.filter(standing=Answer.Standing.COUNTED)


def _requeue(item: Item) -> None:
    item.state = State.OPEN
    settle_stored(item.campaign, [item])
    rewind(item.campaign, item.position)


def _exclude(item: Item) -> None:
    if item.state == State.EXCLUDED:
        raise Refusal("This sentence is excluded. Reopen it first.")
    item.state = State.EXCLUDED
    withdraw_verdicts([item])
    _set_retired(item, True)


def _set_retired(item: Item, retired: bool) -> None:
    Sentence.objects.filter(pk=item.sentence_id).update(is_retired=retired)
    retirement_changed.send(Sentence, sentence_ids=[item.sentence_id], song_ids=[item.song_id])
    announce_verdicts([item])


def _note(item: Item, by: Person, event: str, text: str) -> Comment:
    if event in (Comment.Event.EXCLUDED, Comment.Event.RECUT):
        audit(by, "Retired the sentence “%(text)s”.", text=item.sentence)
    return item.comments.create(person=by, event=event, text=checked_note(text))


def _find_pieces(sentence: Sentence, pieces: Sequence[str]) -> list[Cut]:
    """Where each piece stands in the review. Of several places, the one nearest the old sentence."""
    cleaned, cuts = sentence.review.cleaned, []
    for text in dict.fromkeys(piece.strip() for piece in pieces if piece.strip()):
        starts = [start for start in range(len(cleaned)) if cleaned.startswith(text, start)]
        if not starts:
            raise Refusal("“%(text)s” is not in the review. Copy the reviewer's words exactly.", text=text)
        start = min(starts, key=lambda start: abs(start - sentence.start))
        cuts.append(Cut(start, start + len(text), text))
    if not cuts or any((cut.start, cut.end) == (sentence.start, sentence.end) for cut in cuts):
        raise Refusal("Write the new sentences, one a line. They must differ from the old one.")
    return cuts
