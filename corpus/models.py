import hashlib

from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from workspace.models import ModelVersion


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

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["external_id"], condition=~Q(external_id=""), name="one_song_an_id")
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

    class Meta:
        constraints = [models.UniqueConstraint(fields=["song", "digest"], name="one_review_a_text")]
        indexes = [
            models.Index(fields=["id"], condition=Q(is_cut=False), name="uncut_reviews"),
            models.Index(F("song"), MOST_LIKED, F("id"), name="reviews_by_likes"),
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
