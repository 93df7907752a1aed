"""Put the sentences that pass a query's filters in order. Both the sentence and the song results start here."""

from functools import cached_property

import numpy as np
from django.db.models import Q

from corpus.models import Song
from ranking.models import Tip
from retrieval import catalogue, spaces
from retrieval.catalogue import Catalogue
from retrieval.engine.feedback import refine
from retrieval.engine.texts import terms_of
from retrieval.models import Method
from retrieval.query import MOST_RESULTS, Query, TipStatus
from workspace.errors import Refusal


class Matches:
    """Exact text: the sentences that hold every term, scored by their likes."""

    floor = 0.0
    unread = 0

    def __init__(self, query: Query, known: Catalogue) -> None:
        self.query = query
        self.known = known
        self.allowed = _allowed(query, known)

    def best(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Ids and scores, best first. Fewer than `count` means that there are no more."""
        ids = np.flatnonzero(self.allowed & self.literal)
        # Ties go to the earlier sentence, whatever `count` is.
        order = ids - self.known.likes[ids].clip(max=2**31) * 2**31
        first = np.argpartition(order, count)[:count] if count < len(ids) else np.arange(len(ids))
        ids = ids[first[np.argsort(order[first])]]
        return ids, self.known.likes[ids].astype(float)

    def vectors(self, ids: np.ndarray) -> np.ndarray:
        """Zeros: whoever looks for exact text wants to see each variant of it."""
        return np.zeros((len(ids), 1), np.float32)

    @cached_property
    def literal(self) -> np.ndarray:
        return np.logical_and.reduce([self.known.texts.containing(term) for term in terms_of(self.query.text)])

    def shown(self, ids: np.ndarray) -> np.ndarray:
        """Which of the candidates may be results. These rules go by wording, so they cover a sentence's copies too."""
        query, known = self.query, self.known
        hidden = [pk for pk, fits in query.all_marks.items() if query.exclude_marked or not fits]
        hidden += [query.like.pk] if query.like else []
        wordings, songs = known.fingerprints[ids], known.songs[ids]
        shown = ~np.isin(wordings, known.fingerprints[[pk for pk in hidden if pk <= known.last]])
        if query.tip == TipStatus.NONE:
            tips = Tip.objects.filter(song__in=np.unique(songs).tolist()).values_list("fingerprint", "song_id")
            # A fingerprint is a hash, so mixing the song's id into it names a wording within a song.
            shown &= ~np.isin(wordings ^ songs, [fingerprint ^ song for fingerprint, song in tips])
        return shown


class Neighbours(Matches):
    """By a model: the sentences nearest the query, after the marks have moved it, scored by cosine."""

    def __init__(self, query: Query, known: Catalogue) -> None:
        super().__init__(query, known)
        if query.exclude_literal:
            for term in terms_of(query.text):
                self.allowed &= ~known.texts.containing(term)
        space = spaces.current(query.method, known.last)
        self.index, self.floor = space.index, space.floor
        self.unread = int(np.count_nonzero(known.present[space.last + 1 :]))
        self.vector = space.vector_of(query.text)
        if marks := query.all_marks:
            ids, fits = np.array(list(marks)), np.array(list(marks.values()))
            self.vector = refine(self.vector, self.vectors(ids[fits]), self.vectors(ids[~fits]))

    def best(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        # A zero vector means that the model knows none of the words, and any order would be chance.
        return self.index.search(self.vector, count if self.vector.any() else 0, self.allowed)

    def vectors(self, ids: np.ndarray) -> np.ndarray:
        return self.index.vectors(ids)


def matches_for(query: Query, top: int) -> Matches | None:
    """None when the workspace has no sentences."""
    if not query.text:
        raise Refusal("Give some words to search for.")
    if not 0 < top <= MOST_RESULTS:
        raise Refusal("Ask for 1 to %(most)s results.", most=MOST_RESULTS)
    known = catalogue.current()
    if not known.present.any():
        return None
    return (Matches if query.method == Method.EXACT else Neighbours)(query, known)


def _allowed(query: Query, known: Catalogue) -> np.ndarray:
    allowed = known.present & (known.likes >= query.likes) if query.likes else known.present.copy()
    named = Q(title__icontains=query.title) | Q(external_id=query.title)
    conditions = [
        (query.song, Q(pk=query.song)),
        (query.title, named),
        (query.singer, Q(singer__icontains=query.singer)),
        (query.genre, Q(genre=query.genre)),
    ]
    if wanted := [condition for given, condition in conditions if given]:
        allowed &= _among(known.songs, list(Song.objects.filter(*wanted).values_list("pk", flat=True)))
    if query.tip and query.tip != TipStatus.NONE:
        tips = np.array(Tip.objects.filter(state=query.tip).values_list("sentence_id", flat=True), np.int64)
        allowed &= np.bincount(tips, minlength=len(allowed))[: len(allowed)] > 0
    return allowed


def _among(values: np.ndarray, wanted: list[int]) -> np.ndarray:
    """`np.isin` for small numbers, by a look-up table alone."""
    table = np.zeros(max([values.max(), *wanted]) + 1, bool)
    table[wanted] = True
    return table[values]
