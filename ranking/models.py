from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.criteria import BY_NUMBER, Criterion
from corpus.models import Sentence, Song
from workspace.models import ModelVersion, Person

STYLE = "style"  # the kind of model version that ranks


class SavedSettings(models.Model):
    """The team's ranking settings. There is at most one row."""

    values = models.JSONField()

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(pk=1), name="one_row_of_settings")]


class Score(models.Model):
    """What one version of the style model says of one sentence, so that it is never asked twice."""

    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="scores", db_index=False)
    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="+")
    logit = models.FloatField()
    criterion = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sentence", "version"], name="one_score_a_version")]


class Run(models.Model):
    """A song's latest ranking: all that the desk needs in order to pick more tips without a model."""

    song = models.OneToOneField(Song, models.CASCADE, related_name="run")
    version = models.ForeignKey(ModelVersion, models.PROTECT, related_name="+")
    settings = models.JSONField()
    context = models.JSONField(help_text="The title and singer that the style model read.")
    topics = models.JSONField(help_text="Each topic's share of the song and its leading words.")
    unread = models.JSONField(help_text="Reviews left out, by a language that the model does not know.")
    reviews = models.PositiveIntegerField()
    last_review = models.BigIntegerField()
    started_at = models.DateTimeField()
    used = models.JSONField(help_text="Ids of the reviews that bore on the result. The next run skips the rest.")
    pool = models.JSONField(help_text="The weighed candidates, by sentence id.")


class Tip(models.Model):
    class State(models.TextChoices):
        PROPOSED = "proposed", _("Proposed")
        APPROVED = "approved", _("Approved")
        REJECTED = "rejected", _("Rejected")

    class Origin(models.TextChoices):
        MODEL = "model", _("Proposed by the model")
        VERDICT = "verdict", _("Judged a tip by the team")
        CURATOR = "curator", _("Picked by a curator")

    class Reason(models.TextChoices):
        NOT_A_TIP = "not_a_tip", _("Not a tip")
        NEEDS_CONTEXT = "needs_context", _("Needs its context")
        BADLY_CUT = "badly_cut", _("Badly cut")
        TOO_SIMILAR = "too_similar", _("Too similar to another")
        UNSUITABLE = "unsuitable", _("Offensive or spam")
        OTHER = "other", _("Another reason")

    song = models.ForeignKey(Song, models.CASCADE, related_name="tips", db_index=False)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="tips")
    fingerprint = models.BigIntegerField(help_text="Its sentence's.")
    text = models.TextField(help_text="As listeners see it. The sentence keeps the original.")
    state = models.CharField(max_length=10, choices=State, default=State.PROPOSED)
    origin = models.CharField(max_length=10, choices=Origin)
    position = models.PositiveIntegerField()
    reason = models.CharField(max_length=20, choices=Reason, blank=True)
    decided_by = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)
    revision = models.PositiveIntegerField(default=0, help_text="Grows with each change that a person makes.")
    created_at = models.DateTimeField(default=timezone.now)
    # Why it was proposed. Empty for a sentence that a person chose and the model has yet to read.
    version = models.ForeignKey(ModelVersion, models.PROTECT, null=True, related_name="+")
    score = models.FloatField(null=True)
    style = models.FloatField(null=True, help_text="The probability of being a tip.")
    content = models.FloatField(null=True, help_text="The share of the song's candidates with a lower content score.")
    novelty = models.FloatField(null=True, help_text="The part of it that the tips before it do not cover.")
    criterion = models.PositiveSmallIntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["song", "fingerprint"], name="one_tip_a_wording"),
            models.CheckConstraint(
                condition=Q(state="rejected") & ~Q(reason="") | ~Q(state="rejected") & Q(reason=""),
                name="only_a_rejection_has_a_reason",
            ),
        ]
        indexes = [models.Index(fields=["state", "song", "position"])]

    def __str__(self) -> str:
        return self.text

    @property
    def suggested(self) -> Criterion | None:
        return BY_NUMBER.get(self.criterion or 0)


class Step(models.Model):
    """Something a curator did to a tip, and what undoing it restores. The audit log keeps the history.

    It protects its tip, so a song or sentence can be deleted only while its tips are the model's work alone.
    """

    tip = models.ForeignKey(Tip, models.PROTECT, related_name="steps")
    person = models.ForeignKey(Person, models.PROTECT, related_name="+")
    before = models.JSONField(null=True, encoder=DjangoJSONEncoder, help_text="Null when the step made the tip.")
    replacements = models.JSONField(default=list, help_text="Ids of the tips proposed in its place.")


class TipChange(models.Model):
    """The latest change to what listeners should see of one tip. Ids grow in commit order, so one is a cursor.

    It names the tip and song by value, since a withdrawal must outlive them both.
    """

    tip_id = models.BigIntegerField(unique=True)
    song_id = models.BigIntegerField()
    song_external_id = models.CharField(max_length=300, blank=True)
    withdrawn = models.BooleanField()
    text = models.TextField(blank=True)
    position = models.PositiveIntegerField(null=True)
    at = models.DateTimeField(default=timezone.now)


class Audit(models.Model):
    """A campaign in which annotators judge generated tips without knowing their rank (the paper's section 5.1)."""

    campaign = models.OneToOneField("annotation.Campaign", models.CASCADE, related_name="audit")
    version = models.ForeignKey(ModelVersion, models.PROTECT, related_name="+")
    lists = models.JSONField(help_text="For each song, the ids of its tips' sentences, best first.")
