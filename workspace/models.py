from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from workspace.messages import translated


class Role(models.TextChoices):
    ANNOTATOR = "annotator", _("Annotator")
    INSPECTOR = "inspector", _("Inspector")
    CURATOR = "curator", _("Curator")
    ADMIN = "admin", _("Admin")


class Person(AbstractBaseUser):
    """People are deactivated, never deleted, so their work keeps its author.

    The authors of imported and sample answers are inactive people without a password.
    """

    username = models.CharField(_("name"), max_length=150, unique=True)
    is_active = models.BooleanField(default=True)
    is_annotator = models.BooleanField(default=False)
    is_inspector = models.BooleanField(default=False)
    is_curator = models.BooleanField(default=False)
    is_admin = models.BooleanField(default=False)
    is_sample = models.BooleanField(default=False)
    deactivations = models.PositiveIntegerField(default=0)

    objects = BaseUserManager["Person"]()
    USERNAME_FIELD = "username"

    class Meta:
        ordering = ["username"]

    @property
    def roles(self) -> list[Role]:
        return [role for role in Role if self.holds(role)]

    def holds(self, *roles: str) -> bool:
        """Whether the person has any of `roles`."""
        return any(getattr(self, f"is_{role}") for role in roles)

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        # Counting deactivations keeps old sign-ins dead when a person is activated again.
        state = f"{self.password}:{self.deactivations}"
        return salted_hmac("workspace.Person", state, secret=secret, algorithm="sha256").hexdigest()


class Invitation(models.Model):
    """A link that works once: it makes a person with `roles`, or sets a new password for `person`."""

    digest = models.CharField(max_length=64, unique=True)
    roles = models.JSONField(default=list)
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="+")
    created_by = models.ForeignKey(Person, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()

    @property
    def role_labels(self) -> list[str]:
        return [str(Role(role).label) for role in self.roles]


class Token(models.Model):
    """An API credential. It acts as its person; a read-only one sees approved tips alone."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="tokens")
    name = models.CharField(_("name"), max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    read_only = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True)


class Lane(models.TextChoices):
    """Each lane has workers of its own, so slow work never stands before what someone is waiting for."""

    PROMPT = "prompt", _("Imports and tips")
    BACKGROUND = "background", _("Background")
    TRAINING = "training", _("Training")


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    OPEN = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=60)
    arguments = models.JSONField(default=dict)
    key = models.CharField(max_length=100, blank=True, help_text="What the job works on, such as song:12.")
    subject = models.TextField(blank=True, help_text="The same, as people know it.")
    lane = models.CharField(max_length=12, choices=Lane)
    state = models.CharField(max_length=12, choices=State, default=State.QUEUED)
    attempt = models.PositiveIntegerField(default=0, help_text="Only grows; a worker may write while it is its own.")
    failures = models.PositiveIntegerField(default=0)
    worker = models.CharField(max_length=200, blank=True)
    progress = models.FloatField(default=0)
    step = models.CharField(max_length=200, blank=True)
    result = models.JSONField(null=True)
    error = models.JSONField(null=True)
    created_by = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    published_at = models.DateTimeField(default=timezone.now)
    lease_until = models.DateTimeField(null=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state", "lane", "id"]), models.Index(fields=["key", "kind"])]

    @property
    def is_open(self) -> bool:
        return self.state in self.OPEN

    @property
    def error_message(self) -> str:
        return translated(self.error["template"], self.error["values"]) if self.error else ""


class Worker(models.Model):
    name = models.CharField(max_length=200, unique=True)
    lanes = models.JSONField()
    seen_at = models.DateTimeField()


class ModelVersion(models.Model):
    """One model of one kind. Number 0 is the starter, whose files ship with the package."""

    kind = models.CharField(max_length=20)
    number = models.PositiveIntegerField()
    uid = models.CharField(max_length=32, unique=True)
    is_live = models.BooleanField(default=False)
    replaced = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+", help_text="For rolling back.")
    report = models.JSONField(default=dict)
    created_by = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["kind", "number"], name="one_version_a_number"),
            models.UniqueConstraint(fields=["kind"], condition=Q(is_live=True), name="one_live_version"),
        ]

    def __str__(self) -> str:
        return str(_("Version %(number)s") % {"number": self.number} if self.number else _("Starter"))


class FilePart(models.Model):
    """A piece of a file kept in the database, which is all that web and worker machines share."""

    name = models.CharField(max_length=200, db_index=True)
    position = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "position"], name="one_part_a_position")]


class AuditEntry(models.Model):
    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    template = models.CharField(max_length=300)
    values = models.JSONField(default=dict)
    at = models.DateTimeField(default=timezone.now)

    @property
    def message(self) -> str:
        return translated(self.template, self.values)
