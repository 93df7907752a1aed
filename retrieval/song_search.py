"""Rank songs by an impression: by the share of their sentences that give it, not by the number."""

from dataclasses import dataclass

import numpy as np

from corpus.models import Song
from retrieval.matching import Matches, Neighbours, matches_for
from retrieval.query import Query
from retrieval.results import Found, Result, fold, results_of

FITTING_SHARE = 0.03  # at most this much of the text is taken to give any one impression
FEWEST_FITTING, MOST_FITTING = 10, 3_000
PRIOR_SENTENCES = 50
EVIDENCE = 3


@dataclass(frozen=True)
class SongResult:
    song: Song
    score: float
    fitting: int
    sentences: int
    evidence: list[Result]


def shrunken_shares(fitting: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each song's share of fitting sentences, as if it had `PRIOR_SENTENCES` more at the rate of all songs.

    So one lucky sentence does not put a song with two reviews first, and an ordinary song scores the same at any size.
    """
    return (fitting + PRIOR_SENTENCES * fitting.sum() / sizes.sum()) / (sizes + PRIOR_SENTENCES)


def rank_songs(query: Query, top: int = 20) -> Found[SongResult]:
    if not (matches := matches_for(query, top)):
        return Found()
    ids, scores, weights, close = _fitting(matches)
    if not len(ids):
        return Found(unread=matches.unread)
    songs = matches.known.songs[ids]
    sizes = np.bincount(matches.known.songs[matches.allowed])
    counts = np.bincount(songs, minlength=len(sizes))
    shares = shrunken_shares(np.bincount(songs, weights, len(sizes)), sizes)
    ranked = np.flatnonzero(counts)
    ranked = ranked[np.argsort(-shares[ranked], kind="stable")]

    groups = []
    for song in ranked[:top]:
        own = np.flatnonzero(songs == song)
        own = own[np.argsort(-scores[own], kind="stable")[: 10 * EVIDENCE]]
        groups += fold(matches, ids[own], scores[own], EVIDENCE)
    evidence: dict[Song, list[Result]] = {}
    for result in results_of(groups):
        evidence.setdefault(result.sentence.song, []).append(result)
    results = [
        SongResult(song, float(shares[song.pk]), int(counts[song.pk]), int(sizes[song.pk]), best)
        for song, best in evidence.items()
    ]
    return Found(results, close, more=len(ranked) > top, unread=matches.unread)


def _fitting(matches: Matches) -> tuple[np.ndarray, np.ndarray, np.ndarray, bool]:
    """The fitting sentences' ids, scores and weights (1 on average), and whether any is close."""
    if not isinstance(matches, Neighbours):
        ids = np.flatnonzero(matches.allowed & matches.literal)
        ids = ids[matches.shown(ids)]
        return ids, matches.known.likes[ids].astype(float), np.ones(len(ids)), True
    count = np.clip(FITTING_SHARE * np.count_nonzero(matches.allowed), FEWEST_FITTING, MOST_FITTING)
    ids, scores = matches.best(int(count))
    kept = matches.shown(ids)
    if close := bool((scores[kept] >= matches.floor).any()):
        kept &= scores >= matches.floor
    ids, scores = ids[kept], scores[kept]
    if not len(ids):
        return ids, scores, scores, False
    # A sentence that only just made the list says little about its song.
    margins = scores - scores[-1] + 0.01
    return ids, scores, margins / margins.mean(), close or any(matches.query.all_marks.values())
