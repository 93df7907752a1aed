from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.criteria import Criterion, from_mask
from corpus.models import Sentence, Song
from workspace.models import Person

LONGEST_NOTE = 2000


class Campaign(models.Model):
    class Kind(models.TextChoices):
        STANDARD = "standard", _("Standard")
        PILOT = "pilot", _("Pilot")
        AUDIT = "audit", _("Audit")
        IMPORTED = "imported", _("Imported")

    class State(models.TextChoices):
        RUNNING = "running", _("In progress")
        PAUSED = "paused", _("Paused")
        CLOSED = "closed", _("Closed")

    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.STANDARD)
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    answers_asked = models.PositiveSmallIntegerField(default=4, help_text="The inspector's setting.")
    answers_wanted = models.PositiveSmallIntegerField(default=1, help_text="The same, or all annotators if fewer.")
    annotator_count = models.PositiveIntegerField(default=0)
    both_aspects = models.BooleanField(default=False, help_text="A yes needs a criterion from each aspect.")
    is_least_sure = models.BooleanField(default=False, help_text="Some items were drawn for being borderline.")
    is_sample = models.BooleanField(default=False)
    created_by = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @property
    def wants_reasons(self) -> bool:
        return self.kind == self.Kind.PILOT


class Guidelines(models.Model):
    """One edition of a campaign's guidelines. The latest is in force."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="editions")
    text = models.TextField(blank=True, help_text="Blank for the standard text, in the reader's language.")
    examples = models.JSONField(help_text='Lists of sentences by criterion number, and under "0" what is no tip.')
    change = models.CharField(max_length=200, blank=True)
    last_answer_id = models.BigIntegerField(default=0, help_text="Answers after this one were given under it.")
    created_by = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class Seat(models.Model):
    """A person's place in a campaign. It stays, inactive, when they leave."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="seats", db_index=False)
    person = models.ForeignKey(Person, models.PROTECT, related_name="seats")
    is_active = models.BooleanField(default=True)
    hand = models.JSONField(default=list, help_text="Ids of the items reserved for them, in the order shown.")
    held_until = models.DateTimeField(default=timezone.now, help_text="When the whole hand is free for others.")
    song_id = models.BigIntegerField(null=True, help_text="The song of the last item dealt to them.")
    cursor = models.PositiveIntegerField(default=0, help_text="No item before this position is left for them.")
    answered = models.PositiveIntegerField(default=0)
    timed_answers = models.PositiveIntegerField(default=0)
    timed_seconds = models.FloatField(default=0)
    saw_all_at = models.DateTimeField(null=True, help_text="When they last saw all answers, being out of the campaign.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "person"], name="one_seat_a_person")]

    @property
    def pace(self) -> float | None:
        """Seconds an answer."""
        return self.timed_seconds / self.timed_answers if self.timed_answers else None


class Item(models.Model):
    """A sentence in a campaign."""

    class State(models.TextChoices):
        OPEN = "open", _("Being labelled")
        GOLD = "gold", _("Gold item")
        SPLIT = "split", _("Split on tip or not")
        CRITERIA = "criteria", _("Split on criteria")
        STUCK = "stuck", _("Cannot complete")
        FLAGGED = "flagged", _("Badly cut")
        REOPENED = "reopened", _("Reopened")
        AGREED = "agreed", _("Unanimous")
        DECIDED = "decided", _("Decided")
        EXCLUDED = "excluded", _("Excluded")

    class Drawn(models.TextChoices):
        CHOSEN = "chosen"
        RANDOM = "random"
        LEAST_SURE = "least_sure"
        GOLD = "gold"

    QUEUED = (State.OPEN, State.GOLD)
    UNFINISHED = (State.OPEN, State.STUCK, State.FLAGGED)
    FOR_INSPECTION = (State.SPLIT, State.CRITERIA, State.STUCK, State.FLAGGED, State.REOPENED)
    RESOLVED = (State.AGREED, State.DECIDED, State.EXCLUDED)

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="items", db_index=False)
    sentence = models.ForeignKey(Sentence, models.PROTECT, related_name="items", db_index=False)
    song = models.ForeignKey(Song, models.PROTECT, related_name="+")
    position = models.PositiveIntegerField(help_text="The queue's order, in which a song's items stand together.")
    drawn = models.CharField(max_length=10, choices=Drawn, default=Drawn.CHOSEN)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    # The queue's index is partial on this, because SQLite would not match one on `state IN (?, ?)`.
    queued = models.GeneratedField(
        expression=Q(state__in=["open", "gold"]), output_field=models.BooleanField(), db_persist=True
    )
    wanted = models.PositiveSmallIntegerField()
    answered = models.PositiveSmallIntegerField(default=0, help_text="Answers that count.")
    has_history = models.BooleanField(default=False, help_text="If not, it has no passes and no earlier answers.")
    version = models.PositiveIntegerField(default=0, help_text="Grows with each change that an inspector must see.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sentence", "campaign"], name="one_item_a_sentence"),
            models.CheckConstraint(condition=Q(answered__lte=F("wanted")), name="no_more_answers_than_wanted"),
        ]
        indexes = [
            models.Index(fields=["campaign", "position"], condition=Q(queued=True), name="the_queue"),
            models.Index(fields=["campaign", "state"]),
            models.Index(fields=["state"]),
        ]


class Judgement(models.Model):
    """What answers and verdicts share: Q2, as a mask."""

    criteria = models.PositiveSmallIntegerField(default=0)

    class Meta:
        abstract = True
        constraints = [
            models.CheckConstraint(
                condition=Q(criteria=0) | Q(is_tip=True, is_tip__isnull=False, criteria__lt=256),
                name="%(class)s_has_criteria_only_with_yes",
            )
        ]

    @property
    def ticked(self) -> list[Criterion]:
        return from_mask(self.criteria)


class Answer(Judgement):
    class Standing(models.TextChoices):
        COUNTED = "counted"
        SURPLUS = "surplus"  # it came when the item's places were all taken
        GOLD = "gold"  # it measures the annotator rather than the sentence

    item = models.ForeignKey(Item, models.CASCADE, related_name="answers", db_index=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="answers", db_index=False)
    person = models.ForeignKey(Person, models.PROTECT, related_name="+", db_index=False)
    is_tip = models.BooleanField()
    reason = models.TextField(blank=True)
    standing = models.CharField(max_length=8, choices=Standing, default=Standing.COUNTED)
    blind_code = models.PositiveSmallIntegerField(
        null=True, help_text="The answer as it stood before its author saw anyone else's: what agreement counts."
    )
    saw_others = models.BooleanField(default=False)
    token = models.CharField(max_length=64, blank=True, help_text="Names the request, so that a replay is known.")
    created_at = models.DateTimeField(default=timezone.now)
    revised_at = models.DateTimeField(null=True)

    class Meta(Judgement.Meta):
        constraints = [
            *Judgement.Meta.constraints,
            models.UniqueConstraint(fields=["item", "person"], name="one_answer_a_person"),
        ]
        indexes = [
            models.Index(fields=["person", "campaign", "id"]),
            models.Index(fields=["campaign", "standing", "item", "person", "blind_code"], name="all_agreement_reads"),
        ]


class EarlierAnswer(Judgement):
    """An answer as it was before its author revised or undid it."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="earlier_answers")
    person = models.ForeignKey(Person, models.PROTECT, related_name="+", db_index=False)
    is_tip = models.BooleanField()
    reason = models.TextField(blank=True)
    token = models.CharField(max_length=64, blank=True)
    replaced_at = models.DateTimeField(default=timezone.now)


class Pass(models.Model):
    """Why the queue no longer deals an item to someone who has not answered it. A pass is not an answer."""

    class Why(models.TextChoices):
        SKIPPED = "skipped", _("Skipped")
        FLAGGED = "flagged", _("Flagged as badly cut")
        LOOKED = "looked"

    item = models.ForeignKey(Item, models.CASCADE, related_name="passes", db_index=False)
    person = models.ForeignKey(Person, models.PROTECT, related_name="+")
    why = models.CharField(max_length=8, choices=Why)
    note = models.TextField(blank=True)
    saw_others = models.BooleanField(default=False, help_text="If so, they can never answer it.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "person"], name="one_pass_a_person")]


class Verdict(Judgement):
    """A sentence's final label. It is withdrawn rather than changed; `verdicts.current_verdicts` picks among them."""

    class Source(models.IntegerChoices):
        """In rising order of authority."""

        IMPORTED = 1, _("Imported")
        UNANIMOUS = 2, _("Unanimous")
        INSPECTOR = 3, _("Inspector")

    sentence = models.ForeignKey(Sentence, models.PROTECT, related_name="verdicts")
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="verdicts")
    is_tip = models.BooleanField(null=True, help_text="Null is undecided, which only an import can be.")
    source = models.PositiveSmallIntegerField(choices=Source)
    note = models.TextField(blank=True)
    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)
    withdrawn_at = models.DateTimeField(null=True)

    class Meta(Judgement.Meta):
        constraints = [
            *Judgement.Meta.constraints,
            models.UniqueConstraint(fields=["item"], condition=Q(withdrawn_at=None), name="one_verdict_an_item"),
        ]


class Comment(models.Model):
    """A line of an item's discussion: something said, or something that an inspector did to it."""

    class Event(models.TextChoices):
        REOPENED = "reopened", _("Reopened")
        RETURNED = "returned", _("Sent back to the annotators")
        EXCLUDED = "excluded", _("Excluded")
        RECUT = "recut", _("Cut again")

    item = models.ForeignKey(Item, models.CASCADE, related_name="comments")
    person = models.ForeignKey(Person, models.PROTECT, related_name="+", db_index=False)
    event = models.CharField(max_length=10, choices=Event, blank=True)
    text = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
