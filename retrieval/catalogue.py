"""What a process keeps in memory about every sentence, so that filters and exact text need no table scan."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from django.db.models import QuerySet, Sum
from django.db.models.functions import Coalesce

from corpus.models import Sentence
from retrieval.engine.texts import Texts
from retrieval.models import SongStamp

ROWS_AT_ONCE = 50_000
SONGS_AT_ONCE = 500
LIKES = Coalesce("review__likes", 0)
COLUMNS = {"present": bool, "songs": np.int64, "likes": np.int64, "fingerprints": np.int64}


@dataclass(frozen=True)
class Catalogue:
    """Columns indexed by sentence id. A search holds on to one catalogue, while a newer one may take its place."""

    present: np.ndarray
    songs: np.ndarray
    likes: np.ndarray
    fingerprints: np.ndarray
    texts: Texts
    stamps: dict[int, int]
    newest: tuple[Any, ...] | None  # what identifies sentence `last`

    @property
    def last(self) -> int:
        return len(self.present) - 1


_lock = threading.Lock()
_held: Catalogue | None = None


def current() -> Catalogue:
    """The catalogue, brought up to date. That takes two small queries when nothing has changed."""
    global _held
    with _lock:
        newest = _identity(Sentence.objects.all())
        held = _held
        # Restoring a backup may give our ids to other sentences.
        if (
            held
            and held.newest not in (newest, None)
            and held.newest != _identity(Sentence.objects.filter(pk=held.last))
        ):
            held = None
        held = (held and _refreshed(held)) or _empty()
        _held = held if newest is None or held.newest == newest else _extended(held, newest)
        return _held


def forget() -> None:
    global _held
    _held = None


def in_batches(sentences: QuerySet[Sentence], *fields: Any, after: int = 0) -> Iterator[list[tuple[Any, ...]]]:
    """Rows of the id and `fields`, by rising id, without keeping a cursor open."""
    while rows := list(sentences.filter(pk__gt=after).order_by("pk").values_list("pk", *fields)[:ROWS_AT_ONCE]):
        yield rows
        after = rows[-1][0]


def _identity(sentences: QuerySet[Sentence]) -> tuple[Any, ...] | None:
    return sentences.order_by("pk").values_list("pk", "fingerprint", "song__created_at").last()


def _stamps() -> dict[int, int]:
    return dict(SongStamp.objects.values_list("song_id", "stamp"))


def _empty() -> Catalogue:
    """Ids start at 1, so it holds only an absent sentence 0."""
    columns = {name: np.zeros(1, kind) for name, kind in COLUMNS.items()}
    return Catalogue(**columns, texts=Texts.of([""]), stamps=_stamps(), newest=None)


def _extended(held: Catalogue, newest: tuple[Any, ...]) -> Catalogue:
    columns = {name: np.pad(getattr(held, name), (0, newest[0] - held.last)) for name in COLUMNS}
    parts, last = [held.texts], held.last
    wanted = Sentence.objects.filter(pk__lte=newest[0])
    for rows in in_batches(wanted, "is_retired", "song_id", LIKES, "fingerprint", "text", after=last):
        ids, retired, songs, likes, fingerprints, texts = zip(*rows, strict=True)
        places = np.array(ids)
        for name, values in zip(COLUMNS, [np.logical_not(retired), songs, likes, fingerprints], strict=True):
            columns[name][places] = values
        spread = np.full(ids[-1] - last, "", object)
        spread[places - last - 1] = texts
        parts.append(Texts.of(spread.tolist()))
        last = ids[-1]
    parts.append(Texts.of([""] * (newest[0] - last)))
    return Catalogue(**columns, texts=Texts.joined(parts), stamps=held.stamps, newest=newest)


def _refreshed(held: Catalogue) -> Catalogue | None:
    """With the changed songs read again, or None if sentences have appeared among the old ones, as after a restore."""
    if (SongStamp.objects.aggregate(total=Sum("stamp"))["total"] or 0) == sum(held.stamps.values()):
        return held
    stamps = _stamps()
    changed = sorted({song for song, _ in stamps.items() ^ held.stamps.items()})
    present, likes = held.present & ~np.isin(held.songs, changed), held.likes.copy()
    for ids, fingerprints, counts in _likes_of(changed, held.last):
        if (held.fingerprints[ids] != fingerprints).any():
            return None
        present[ids], likes[ids] = True, counts
    return replace(held, present=present, likes=likes, stamps=stamps)


def _likes_of(songs: Sequence[int], last: int) -> Iterator[np.ndarray]:
    for first in range(0, len(songs), SONGS_AT_ONCE):
        sentences = Sentence.objects.filter(song__in=songs[first : first + SONGS_AT_ONCE], is_retired=False)
        rows = np.array(sentences.values_list("pk", "fingerprint", LIKES), np.int64).reshape(-1, 3)
        yield rows[rows[:, 0] <= last].T
