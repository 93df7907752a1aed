"""The import job: write songs, reviews and likes a few at a time, then show them all at once."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.utils.translation import gettext_noop

from corpus.importing.matching import KnownSongs, name_digest
from corpus.importing.submitting import REVIEWS_A_TRANSACTION, waiting_rows
from corpus.importing.turns import one_batch, take_turn
from corpus.importing.undoing import remove_strays, tidy_later
from corpus.models import Import, Review, Song, digest_of
from corpus.signals import songs_changed
from workspace import stored
from workspace.attempts import Attempt
from workspace.errors import Conflict, Refusal
from workspace.locks import serialise

SONGS_A_TRANSACTION = 200

# Plain SQL, because building model instances takes three times as long as the database does to store them.
_ADD_REVIEW = """
    INSERT INTO corpus_review (song_id, text, digest, likes, ready_made, source_id, is_cut, cleaned)
    VALUES (%s, %s, %s, %s, %s, %s, FALSE, '')
"""
_SET_LIKES = "UPDATE corpus_review SET likes = %s WHERE id = %s"
_COUNT_REVIEWS = "UPDATE corpus_song SET review_count = review_count + %s WHERE id = %s"


def store_import(attempt: Attempt, pk: int) -> None:
    """Each attempt first removes what earlier ones left, so it may be killed anywhere and its counts stay exact."""
    take_turn(attempt)
    remove_strays(attempt)
    pending = Import.objects.filter(pk=pk, state=Import.State.PENDING)
    with attempt.writing():
        if not pending.update(has_strays=True):
            raise Conflict("This import was undone. Submit the file again.")
    try:
        _Writer(attempt, Import.objects.get(pk=pk)).write()
    except Exception:
        tidy_later()
        raise


class _Writer:
    def __init__(self, attempt: Attempt, record: Import) -> None:
        self.attempt = attempt
        self.record = record
        self.new_songs: set[int] = set()
        self.added: Counter[int] = Counter()
        self.reliked: set[int] = set()
        self.reviews: list[tuple[object, ...]] = []
        self.likes: list[tuple[int, int | None, int]] = []  # review, before, after

    def write(self) -> None:
        rows = waiting_rows(self.record)
        total, songs = next(rows)
        song_ids = self._store_songs(songs)
        done, last_place = 0, None
        for place, reviews in rows:
            # A song that the file names in two ways must find its earlier reviews stored.
            comes_again = place != last_place and song_ids[place] in self.added
            if comes_again or len(self.reviews) + len(self.likes) + len(reviews) > REVIEWS_A_TRANSACTION:
                self._flush()
            self._sort_out(song_ids[place], reviews)
            done, last_place = done + len(reviews), place
            self.attempt.progress(done / total, gettext_noop("Storing reviews"))
        self._flush()
        self._show(song_ids)

    def _store_songs(self, described: Sequence[dict[str, Any]]) -> list[int]:
        known = KnownSongs()
        songs = [Song(**details) for details in described]
        for song in songs:
            if song.pk and not Song.objects.filter(pk=song.pk).exists():
                raise Refusal("The song no longer exists. Submit it again.")
            song.pk = song.pk or known.find(song.external_id, song.title, song.singer)
        new = [song for song in songs if not song.pk]
        for song in new:
            song.source = self.record
            song.imported_as = None if song.external_id else name_digest(song.title, song.singer)
        for first in range(0, len(new), SONGS_A_TRANSACTION):
            self.attempt.progress(0, gettext_noop("Storing songs"))
            with one_batch(self.attempt):
                serialise("songs")
                Song.objects.bulk_create(new[first : first + SONGS_A_TRANSACTION])
        self.new_songs = {song.pk for song in new}
        return [song.pk for song in songs]

    def _sort_out(self, song: int, reviews: Sequence[tuple[str, int | None]]) -> None:
        """Part a song's reviews into new ones and duplicates. A duplicate without likes keeps those that it has."""
        digests = [digest_of(text) for text, _ in reviews]
        known = {}
        if song not in self.new_songs:
            found = Review.with_strays.filter(song=song, digest__in=digests).values_list("digest", "pk", "likes")
            known = {digest: (pk, likes) for digest, pk, likes in found}
        for digest, (text, likes) in zip(digests, reviews, strict=True):
            if digest not in known:
                self.reviews.append((song, text, digest, likes, self.record.as_sentences, self.record.pk))
            elif likes is not None and likes != known[digest][1]:
                self.likes.append((*known[digest], likes))
                self.reliked.add(song)
        self.added[song] += len(reviews) - len(known)
        self.record.duplicates += len(known)

    def _flush(self) -> None:
        if not self.reviews and not self.likes:
            return
        with one_batch(self.attempt), connection.cursor() as cursor:
            cursor.executemany(_ADD_REVIEW, self.reviews)  # type: ignore[arg-type]
            if self.likes:
                cursor.executemany(_SET_LIKES, [(after, pk) for pk, _, after in self.likes])
                stored.save(f"{self.record.likes_file}{self.record.likes_changed:08}", json.dumps(self.likes).encode())
        self.record.likes_changed += len(self.likes)
        self.reviews, self.likes = [], []

    def _show(self, song_ids: list[int]) -> None:
        record, added = self.record, +self.added
        record.state, record.has_strays = Import.State.DONE, False
        record.song_ids = list(dict.fromkeys(song_ids))
        record.new_songs, record.reviews = len(self.new_songs), added.total()
        with self.attempt.writing(), connection.cursor() as cursor:
            serialise("songs")
            cursor.executemany(_COUNT_REVIEWS, [(count, song) for song, count in added.items()])
            record.save()
            stored.delete(record.rows_file)
            if changed := [song for song in record.song_ids if song in added or song in self.reliked]:
                songs_changed.send(Song, song_ids=changed, by=record.created_by)
            self.attempt.finish(record.counts)
