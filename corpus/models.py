import hashlib
from typing import TypeVar

from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from workspace.messages import translated
from workspace.models import Job, ModelVersion, Person

Imported = TypeVar("Imported", bound=models.Model)


def digest_of(text: str) -> int:
    """A text's identity, as a number that a database indexes cheaply. Stored, so it must never change."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


# The paper's five. Any other name may be typed in, and blank means unknown.
GENRES = {
    "absolute": _("Absolute music"),
    "rock": _("Rock and roll"),
    "film": _("Film and television"),
    "chinese-pop": _("Chinese pop"),
    "eajk-pop": _("Western, Japanese and Korean pop"),
}


def genre_label(genre: str) -> str:
    return str(GENRES.get(genre, genre) or _("Unknown genre"))


class Import(models.Model):
    """One file of reviews. Its songs and reviews are written a few at a time, unseen, and appear together."""

    class State(models.TextChoices):
        PENDING = "pending", _("Not imported yet")
        DONE = "done", _("Imported")
        UNDONE = "undone", _("Undone")

    name = models.CharField(max_length=300)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    has_strays = models.BooleanField(default=False, help_text="It is not done, yet some of its changes may be stored.")
    as_sentences = models.BooleanField(default=False)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+", help_text="Importing, later undoing.")
    songs = models.PositiveIntegerField(default=0, help_text="In the file.")
    new_songs = models.PositiveIntegerField(default=0)
    reviews = models.PositiveIntegerField(default=0, help_text="Added.")
    duplicates = models.PositiveIntegerField(default=0, help_text="Stored before, or repeated in the file.")
    likes_changed = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0)
    song_ids = models.JSONField(default=list)
    remarks = models.JSONField(default=list)
    skipped_rows = models.JSONField(default=list)
    created_by = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def counts(self) -> dict[str, int]:
        names = ["songs", "reviews", "duplicates", "skipped", "new_songs", "likes_changed"]
        return {name: getattr(self, name) for name in names}

    @property
    def notes(self) -> list[str]:
        return [translated(remark["template"], remark["values"]) for remark in self.remarks]

    @property
    def skips(self) -> list[tuple[int, str]]:
        """The number of each skipped row, and why."""
        return [(skip["row"], translated(skip["template"], skip["values"])) for skip in self.skipped_rows]

    @property
    def rows_file(self) -> str:
        """The stored file of checked rows that wait for the job."""
        return f"imports/{self.pk}/rows"

    @property
    def likes_file(self) -> str:
        """The start of the names of the stored files that hold the likes it replaced."""
        return f"imports/{self.pk}/likes/"


class WholeImports(models.Manager[Imported]):
    """Leaves out the rows of an import that is half written or half undone."""

    def get_queryset(self) -> models.QuerySet[Imported]:
        return super().get_queryset().exclude(source__in=Import.objects.filter(has_strays=True))


class Song(models.Model):
    external_id = models.CharField(_("Song id at your service"), max_length=300, blank=True)
    title = models.CharField(_("Title"), max_length=300)
    singer = models.CharField(_("Singer"), max_length=300, blank=True)
    genre = models.CharField(_("Genre"), max_length=60, blank=True)
    play_count = models.PositiveBigIntegerField(_("Play count"), null=True, blank=True)
    lyrics = models.TextField(_("Lyrics"), max_length=20_000, blank=True)
    description = models.TextField(_("Song description"), max_length=20_000, blank=True)
    film_description = models.TextField(_("Film description"), max_length=20_000, blank=True)
    review_count = models.PositiveIntegerField(default=0)
    is_sample = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    source = models.ForeignKey(
        Import, models.PROTECT, null=True, related_name="+", help_text="Undoing it removes the song. Unset by an edit."
    )
    imported_as = models.BigIntegerField(
        null=True, help_text="Digest of the title and singer that it was imported by, which find it after an edit."
    )

    objects = WholeImports["Song"]()
    with_strays = models.Manager["Song"]()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["external_id"],
                condition=~Q(external_id=""),
                name="one_song_an_id",
                violation_error_message=_("Another song already has this id."),
            )
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def genre_label(self) -> str:
        return genre_label(self.genre)


# No bound parameter and no NULLS LAST, or SQLite would not use the index on it.
MOST_LIKED = models.Func(F("likes"), template="COALESCE(%(expressions)s, 0)").desc()


class Review(models.Model):
    song = models.ForeignKey(Song, models.CASCADE, related_name="reviews", db_index=False)
    text = models.TextField(help_text="As written.")
    digest = models.BigIntegerField()
    likes = models.PositiveBigIntegerField(null=True)
    ready_made = models.BooleanField(default=False, help_text="One sentence already, to be taken unchanged.")
    is_cut = models.BooleanField(default=False)
    cleaned = models.TextField(blank=True, help_text="The text that its sentences are spans of; set when it is cut.")
    source = models.ForeignKey(Import, models.PROTECT, null=True, related_name="+")

    objects = WholeImports["Review"]()
    with_strays = models.Manager["Review"]()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["song", "digest"], name="one_review_a_text")]
        indexes = [
            models.Index(fields=["id"], condition=Q(is_cut=False), name="uncut_reviews"),
            models.Index(F("song"), MOST_LIKED, F("id"), F("source"), name="reviews_by_likes"),
        ]


class Sentence(models.Model):
    """A span of one review. Its text never changes; a badly cut one is retired and another takes its place."""

    song = models.ForeignKey(Song, models.CASCADE, related_name="sentences", db_index=False)
    review = models.ForeignKey(Review, models.CASCADE, related_name="sentences")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    text = models.TextField()
    fingerprint = models.BigIntegerField(help_text="Equal for the same words in any script or punctuation.")
    language = models.CharField(max_length=8, blank=True)
    is_retired = models.BooleanField(default=False)
    style_score = models.FloatField(null=True, help_text="The style model's logit: 0 is where it is least sure.")
    style_version = models.ForeignKey(ModelVersion, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(start__lt=F("end")), name="sentence_is_a_span")]
        indexes = [models.Index(fields=["song", "fingerprint"])]

    def __str__(self) -> str:
        return self.text

    @property
    def in_review(self) -> tuple[str, str, str]:
        """The review's text before, in and after the sentence."""
        cleaned = self.review.cleaned
        return cleaned[: self.start], cleaned[self.start : self.end], cleaned[self.end :]
