"""Making and running campaigns."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, F, Max, QuerySet, Value
from django.db.models.functions import Greatest

from annotation.models import Campaign, Item, Seat
from annotation.settling import BATCH, announce_verdicts, lock_campaign, settle_unfinished
from corpus.models import Sentence
from workspace.audit import audit
from workspace.errors import Refusal
from workspace.models import Person

MOST_ANSWERS = 50


class Pick(NamedTuple):
    """A sentence on its way into a campaign."""

    sentence_id: int
    song_id: int
    drawn: str = Item.Drawn.CHOSEN


class Progress(NamedTuple):
    """A campaign's items by where they stand. Gold items are in none of the three."""

    open: int
    to_inspect: int
    resolved: int
    by_state: Counter[str]

    @property
    def total(self) -> int:
        return self.open + self.to_inspect + self.resolved


def possible_annotators() -> QuerySet[Person]:
    return Person.objects.filter(is_active=True, is_annotator=True)


def open_campaigns() -> QuerySet[Campaign]:
    """Those that a sentence can be sent to, newest first."""
    campaigns = Campaign.objects.filter(kind__in=[Campaign.Kind.STANDARD, Campaign.Kind.PILOT])
    return campaigns.exclude(state=Campaign.State.CLOSED).order_by("-pk")


@transaction.atomic
def create_campaign(
    name: str,
    annotators: Collection[Person],
    by: Person | None,
    *,
    sentences: Iterable[Sentence] = (),
    kind: str = Campaign.Kind.STANDARD,
    answers: int = 4,
    both_aspects: bool = False,
    is_sample: bool = False,
) -> Campaign:
    """Start a campaign that wants `answers` for each item, or one from each annotator if they are fewer."""
    campaign = Campaign(kind=kind, is_sample=is_sample, created_by=by)
    _set_up(campaign, name, annotators, answers, both_aspects)
    _add_items(campaign, [Pick(sentence.pk, sentence.song_id) for sentence in sentences])
    audit(by, "Made the campaign “%(name)s”.", name=campaign)
    return campaign


@transaction.atomic
def update_campaign(
    campaign: Campaign, by: Person, *, name: str, annotators: Collection[Person], answers: int, both_aspects: bool
) -> None:
    """Change the settings. Items that are complete stay so, and answers stay whoever leaves."""
    reload(campaign)
    _set_up(campaign, name, annotators, answers, both_aspects)
    audit(by, "Changed the settings of the campaign “%(name)s”.", name=campaign)


@transaction.atomic
def set_state(campaign: Campaign, state: str, by: Person) -> None:
    """Pause, close or resume. Closing hands the unfinished items to the inspector, and resuming takes them back."""
    if state not in Campaign.State:
        raise Refusal("A campaign is running, paused or closed.")
    reload(campaign)
    was, campaign.state = campaign.state, state
    campaign.save(update_fields=["state"])
    campaign.seats.update(hand=[])
    if Campaign.State.CLOSED in (was, state):
        settle_unfinished(campaign)
    if state == Campaign.State.RUNNING:
        audit(by, "Resumed the campaign “%(name)s”.", name=campaign)
    elif state == Campaign.State.PAUSED:
        audit(by, "Paused the campaign “%(name)s”.", name=campaign)
    else:
        audit(by, "Closed the campaign “%(name)s”.", name=campaign)


@transaction.atomic
def delete_campaign(campaign: Campaign, by: Person | None) -> None:
    """Delete a sample campaign, or one that holds nobody's work."""
    reload(campaign)
    judged = list(campaign.items.filter(verdicts__isnull=False))
    # Only its item can bring an excluded sentence back.
    excluded = campaign.items.filter(state=Item.State.EXCLUDED)
    if not campaign.is_sample and (judged or campaign.answers.exists() or excluded.exists()):
        raise Refusal("A campaign with answers or verdicts cannot be deleted. Close it instead.")
    audit(by, "Deleted the campaign “%(name)s”.", name=campaign)
    campaign.delete()
    announce_verdicts(judged)


@transaction.atomic
def leave_campaigns(person: Person) -> None:
    """Take out someone who can no longer annotate."""
    for campaign in Campaign.objects.filter(seats__person=person, seats__is_active=True).order_by("pk"):
        reload(campaign)
        campaign.seats.filter(person=person).update(is_active=False, hand=[])
        campaign.annotator_count = campaign.seats.filter(is_active=True).count()
        campaign.save(update_fields=["annotator_count"])
        settle_unfinished(campaign)


def send_sentences(campaign: Campaign, sentences: Iterable[Sentence]) -> int:
    """Add chosen sentences to the end of the queue, and return how many were not there already."""
    return add_items(campaign, [Pick(sentence.pk, sentence.song_id) for sentence in sentences])


@transaction.atomic
def add_items(campaign: Campaign, picks: Sequence[Pick]) -> int:
    reload(campaign)
    if campaign.state == Campaign.State.CLOSED:
        raise Refusal("This campaign is closed.")
    return _add_items(campaign, picks)


def progress_of(campaigns: Collection[Campaign]) -> dict[int, Progress]:
    counts: dict[int, Counter[str]] = {campaign.pk: Counter() for campaign in campaigns}
    rows = Item.objects.filter(campaign__in=campaigns).values_list("campaign", "state").annotate(Count("pk"))
    for campaign_id, state, count in rows:
        counts[campaign_id][state] = count
    groups = [[Item.State.OPEN], Item.FOR_INSPECTION, Item.RESOLVED]
    totals = {pk: [sum(count[state] for state in group) for group in groups] for pk, count in counts.items()}
    return {pk: Progress(open_, waiting, resolved, counts[pk]) for pk, (open_, waiting, resolved) in totals.items()}


def reload(campaign: Campaign) -> None:
    """Lock the campaign for this transaction, and see it as it now is."""
    lock_campaign(campaign.pk)
    campaign.refresh_from_db()


def new_items(campaign: Campaign, picks: Sequence[Pick]) -> list[Item]:
    """Unsaved items for the picks that the campaign lacks, in their order but with each song's together."""
    ids = [pick.sentence_id for pick in picks]
    present: set[int] = set()
    for first in range(0, len(ids), BATCH):
        # The sentence comes first in the index; naming the campaign in SQL would make SQLite walk all of its items.
        held = Item.objects.filter(sentence__in=ids[first : first + BATCH]).values_list("sentence", "campaign")
        present.update(sentence for sentence, holder in held if holder == campaign.pk)
    by_song: dict[int, dict[int, Pick]] = defaultdict(dict)
    for pick in picks:
        if pick.sentence_id not in present:
            by_song[pick.song_id][pick.sentence_id] = pick
    # Past every position in use, since no item's is above its id, and found without reading the campaign's items.
    start = Item.objects.aggregate(last=Max("pk"))["last"] or 0
    state = Item.State.OPEN if campaign.annotator_count else Item.State.STUCK
    return [
        Item(campaign=campaign, position=position, state=state, wanted=campaign.answers_wanted, **pick._asdict())
        for position, pick in enumerate((pick for song in by_song.values() for pick in song.values()), start + 1)
    ]


def _add_items(campaign: Campaign, picks: Sequence[Pick]) -> int:
    items = Item.objects.bulk_create(new_items(campaign, picks), BATCH)
    if not campaign.is_least_sure and any(item.drawn == Item.Drawn.LEAST_SURE for item in items):
        campaign.is_least_sure = True
        campaign.save(update_fields=["is_least_sure"])
    return len(items)


def _set_up(campaign: Campaign, name: str, annotators: Collection[Person], answers: int, both_aspects: bool) -> None:
    if not 0 < len(name.strip()) <= 200:
        raise Refusal("A campaign needs a name of up to 200 characters.")
    if not 1 <= answers <= MOST_ANSWERS:
        raise Refusal("Ask for 1 to %(most)s answers an item.", most=MOST_ANSWERS)
    people = {person.pk: person for person in annotators}
    if unfit := [person.username for person in people.values() if not (person.is_active and person.is_annotator)]:
        raise Refusal("%(name)s is not an active annotator.", name=unfit[0])
    reachable = max(min(answers, len(people)), 1)
    # Someone's leaving must not quietly lower the bar: only a new setting does.
    wanted = reachable if answers != campaign.answers_asked else max(reachable, campaign.answers_wanted)
    campaign.name, campaign.both_aspects, campaign.annotator_count = name.strip(), both_aspects, len(people)
    campaign.answers_asked, campaign.answers_wanted = answers, wanted
    campaign.save()
    campaign.seats.exclude(person__in=people).update(is_active=False, hand=[])
    Seat.objects.bulk_create(
        [Seat(campaign=campaign, person=person) for person in people.values()],
        update_conflicts=True,
        unique_fields=["campaign", "person"],
        update_fields=["is_active"],
    )
    unfinished = campaign.items.filter(state__in=Item.UNFINISHED).exclude(wanted=wanted)
    unfinished.update(wanted=Greatest(F("answered"), Value(wanted)))
    settle_unfinished(campaign)
