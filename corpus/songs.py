"""Finding songs and changing their details."""

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import translation

from corpus.models import GENRES, Song, genre_label
from corpus.signals import songs_changed
from workspace.audit import audit
from workspace.errors import Refusal
from workspace.locks import serialise
from workspace.models import Person

DETAILS = ["title", "singer", "genre", "external_id", "play_count", "lyrics", "description", "film_description"]
# The style model reads title and singer, and the feed of tips carries the id.
NAMING = {"title", "singer", "external_id"}


def find_songs(words: str = "", genre: str = "") -> QuerySet[Song]:
    songs = Song.objects.filter(genre=genre) if genre else Song.objects.all()
    for word in words.split()[:10]:
        songs = songs.filter(Q(title__icontains=word) | Q(singer__icontains=word) | Q(external_id=word))
    return songs


def genres_in_use() -> list[tuple[str, str]]:
    used = Song.objects.exclude(genre="").order_by("genre").values_list("genre", flat=True).distinct()
    return [(genre, genre_label(genre)) for genre in used]


def genre_named(name: str) -> str:
    """One of the paper's genres if `name` is its key or its label in any of our languages; otherwise a new genre."""
    name = name.strip()
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            for genre, label in GENRES.items():
                if name.casefold() in (genre, label.casefold()):
                    return genre
    return name


@transaction.atomic
def save_song(song: Song, by: Person | None) -> Song:
    """Save a new or edited song."""
    serialise("songs")
    if song.external_id and Song.with_strays.filter(external_id=song.external_id).exclude(pk=song.pk).exists():
        raise Refusal("Another song already has this id.")
    stored = Song.objects.filter(pk=song.pk).first()
    song.genre = genre_named(song.genre)
    song.review_count = stored.review_count if stored else 0
    song.source = None
    song.save()
    audit(by, "Saved the details of “%(song)s”.", song=song)
    if stored and any(getattr(stored, name) != getattr(song, name) for name in NAMING):
        songs_changed.send(Song, song_ids=[song.pk], by=by)
    return song
