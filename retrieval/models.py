from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from corpus.models import Sentence, Song
from workspace.models import ModelVersion, Person


class Method(models.TextChoices):
    """The ways to search. Those that have a model also name its kind of model version."""

    MEANING = "meaning", _("By meaning")
    DOC2VEC = "doc2vec", _("TTA-Doc2Vec")
    EXACT = "exact", _("Exact text")


class Chunk(models.Model):
    """One model version's vectors for the sentences whose ids are above `after` and at most `last`."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="chunks", db_index=False)
    after = models.BigIntegerField()
    last = models.BigIntegerField()
    fingerprint = models.BigIntegerField(help_text="Of sentence `last`, to tell whether that id is still its.")
    checksum = models.BigIntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["version", "last"], name="one_chunk_an_end"),
            models.CheckConstraint(condition=models.Q(after__lt=models.F("last")), name="chunk_is_a_range"),
        ]


class SongStamp(models.Model):
    """A random number, drawn again when a song's likes or sentences change, so that each web process can tell."""

    song = models.OneToOneField(Song, models.CASCADE, primary_key=True, related_name="+")
    stamp = models.BigIntegerField()


class Impression(models.Model):
    """A search that the team shares. It keeps words and marks rather than a vector, so it outlives any model."""

    name = models.CharField(_("name"), max_length=100, unique=True)
    words = models.TextField()
    created_by = models.ForeignKey(Person, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Mark(models.Model):
    impression = models.ForeignKey(Impression, models.CASCADE, related_name="marks", db_index=False)
    sentence = models.ForeignKey(Sentence, models.PROTECT, related_name="+")
    fits = models.BooleanField()
    person = models.ForeignKey(Person, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["impression", "sentence"], name="one_mark_a_sentence")]
