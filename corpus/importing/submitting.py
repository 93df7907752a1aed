"""Check a file of reviews and hand its rows to a job. The file itself is never stored."""

import gzip
import io
import json
from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.db.models import Q

from corpus.files.cells import storable
from corpus.files.reviews import Reading, ReviewRow, SongName
from corpus.importing.matching import KnownSongs, name_digest
from corpus.models import Import, Song
from corpus.songs import DETAILS, genre_named, save_song
from workspace import messages, stored
from workspace.audit import audit
from workspace.errors import Refusal
from workspace.jobs import enqueue
from workspace.models import Person

# Few enough that writing them keeps an annotator's answer waiting for only a moment.
REVIEWS_A_TRANSACTION = 1000
LISTED_SKIPS = 10_000


def submit_reviews(reading: Reading, name: str, by: Person | None, song: Song | None = None) -> Import:
    """Start importing what was read from the file `name`.

    With `song`, every review is that song's. If it is unsaved, it appears together with its reviews,
    and the file gives it the title, singer and id that it lacks.
    """
    if song and song.is_sample:
        raise Refusal("A sample song takes no reviews, as they would be deleted with the sample.")
    songs = reading.by_song()
    if song and len(songs) > 1:
        raise Refusal(
            "The file holds %(count)s songs. Submit it as many songs, or leave its song columns unread.",
            count=len(songs),
        )
    if song and not song.pk:
        (named,) = songs
        song.external_id = song.external_id or named.song_id
        song.title, song.singer = song.title or named.title or named.song_id, song.singer or named.singer
        song = _known_version(song, by) or song
    distinct = [_without_repeats(reviews) for reviews in songs.values()]
    rows = _packed([_described(song) if song else _named(named) for named in songs], distinct)
    with transaction.atomic():
        record = Import.objects.create(
            name=storable(name)[:300],
            as_sentences=reading.as_sentences,
            songs=len(songs),
            duplicates=len(reading.reviews) - sum(map(len, distinct)),
            skipped=len(reading.skipped),
            remarks=[messages.storable(note) for note in reading.notes],
            skipped_rows=[{"row": row} | messages.storable(reason) for row, reason in reading.skipped[:LISTED_SKIPS]],
            created_by=by,
        )
        stored.save(record.rows_file, rows)
        record.job = enqueue("corpus.import", key=f"import:{record.pk}", subject=record.name, by=by, pk=record.pk)
        record.save(update_fields=["job"])
        audit(by, "Submitted the reviews in “%(name)s”.", name=record.name)
    return record


def waiting_rows(record: Import) -> Iterator[Any]:
    """First the count of reviews and the list of songs, then batches of `[song's place, [[text, likes], ...]]`."""
    with gzip.open(io.BytesIO(stored.read(record.rows_file))) as file:
        yield from map(json.loads, file)


def _known_version(song: Song, by: Person | None) -> Song | None:
    """The stored song that an unsaved one stands for, given the details that were just typed."""
    candidates = Q(title=song.title) | Q(imported_as=name_digest(song.title, song.singer))
    known = KnownSongs(Song.objects.filter(Q(external_id=song.external_id) if song.external_id else candidates))
    same = Song.objects.filter(pk=known.find(song.external_id, song.title, song.singer) or 0).first()
    if same is None:
        return None
    typed = {name: value for name in DETAILS if (value := getattr(song, name)) not in ("", None, getattr(same, name))}
    for name, value in typed.items():
        setattr(same, name, value)
    return save_song(same, by) if typed else same


def _described(song: Song) -> dict[str, Any]:
    if song.pk:
        return {"pk": song.pk}
    return {name: getattr(song, name) for name in DETAILS} | {"genre": genre_named(song.genre)}


def _named(song: SongName) -> dict[str, Any]:
    return {"external_id": song.song_id, "title": song.title or song.song_id, "singer": song.singer}


def _without_repeats(reviews: list[ReviewRow]) -> dict[str, int | None]:
    """Each text once, with the most likes that it is listed with."""
    likes: dict[str, int | None] = {}
    for review in reviews:
        most = likes.get(review.text)
        if most is None or (review.likes or 0) > most:
            likes[review.text] = review.likes
    return likes


def _packed(songs: list[dict[str, Any]], reviews: list[dict[str, int | None]]) -> bytes:
    packed = io.BytesIO()
    with gzip.open(packed, "wt", compresslevel=1, encoding="utf-8") as file:
        print(json.dumps([sum(map(len, reviews)), songs]), file=file)
        for place, likes in enumerate(reviews):
            rows = list(likes.items())
            for first in range(0, len(rows), REVIEWS_A_TRANSACTION):
                print(json.dumps([place, rows[first : first + REVIEWS_A_TRANSACTION]], ensure_ascii=False), file=file)
    return packed.getvalue()
