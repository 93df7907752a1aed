"""Turn ids and scores into results: near-duplicates folded, each sentence with its review, song and tip."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np

from corpus.models import Sentence
from corpus.text.likeness import alike
from ranking.models import Tip
from retrieval.matching import Matches
from retrieval.query import Query

NEAR_COSINE = 0.9
COPIES_SHOWN = 3
# Near-copies score almost as the sentence that they copy does, so they are looked for only a little further down.
LOOK_BEYOND = 50
UNUSED = ("review__text", "song__lyrics", "song__description", "song__film_description")

Row = TypeVar("Row")


@dataclass(frozen=True)
class Found(Generic[Row]):
    results: list[Row] = field(default_factory=list)
    close: bool = False  # if not, these are the nearest that there are, but none is near
    more: bool = False
    unread: int = 0  # sentences that could not be searched, as they have no vector yet


@dataclass(frozen=True)
class Result:
    sentence: Sentence
    score: float
    tip: Tip | None
    folded: int = 0  # how many of the leading candidates say the same
    copies: Sequence[Sentence] = ()  # the first few of those


@dataclass
class Group:
    """Sentences that say the same in the same words. The first stands for the rest."""

    score: float
    ids: list[int]


def fold(matches: Matches, ids: np.ndarray, scores: np.ndarray, most: int) -> list[Group]:
    """The first `most` groups among the candidates.

    Wording alone would fold a sentence into its negation, and vectors alone would fold true paraphrases,
    so a near-copy must be near in both.
    """
    known = matches.known
    order = np.lexsort((-known.likes[ids], -scores))
    wordings: dict[int, Group] = {}
    for pk, fingerprint, score in zip(
        ids[order].tolist(), known.fingerprints[ids[order]].tolist(), scores[order].tolist(), strict=True
    ):
        wordings.setdefault(fingerprint, Group(score, [])).ids.append(pk)

    if not matches.query.fold_near_copies:
        return list(wordings.values())[:most]

    groups: list[Group] = []
    vectors = matches.vectors(np.array([wording.ids[0] for wording in wordings.values()], np.int64))
    leaders = np.empty_like(vectors)
    for wording, vector in zip(wordings.values(), vectors, strict=True):
        near = (groups[row] for row in np.flatnonzero(leaders[: len(groups)] @ vector >= NEAR_COSINE))
        if same := next((g for g in near if alike(known.texts[g.ids[0]], known.texts[wording.ids[0]])), None):
            same.ids += wording.ids
        elif len(groups) < most + LOOK_BEYOND:
            leaders[len(groups)] = vector
            groups.append(wording)
        else:
            break
    return groups[:most]


def results_of(groups: Sequence[Group]) -> list[Result]:
    """A group whose sentence has been deleted or retired since the catalogue was read is left out."""
    sentences = _sentences(pk for group in groups for pk in group.ids[: 1 + COPIES_SHOWN])
    shown = [(group, sentences[group.ids[0]]) for group in groups if group.ids[0] in sentences]
    tips = Tip.objects.filter(
        song__in={sentence.song_id for _, sentence in shown},
        fingerprint__in={sentence.fingerprint for _, sentence in shown},
    )
    by_wording = {(tip.song_id, tip.fingerprint): tip for tip in tips}
    return [
        Result(
            sentence,
            group.score,
            by_wording.get((sentence.song_id, sentence.fingerprint)),
            len(group.ids) - 1,
            [sentences[pk] for pk in group.ids[1 : 1 + COPIES_SHOWN] if pk in sentences],
        )
        for group, sentence in shown
    ]


def marked(query: Query, top: int) -> Found[Result]:
    """The query's marked sentences, latest first."""
    ids = list(query.all_marks)[::-1]
    return Found(results_of([Group(0, [pk]) for pk in ids[:top]]), close=True, more=len(ids) > top)


def _sentences(ids: Iterable[int]) -> dict[int, Sentence]:
    return Sentence.objects.filter(is_retired=False).select_related("review", "song").defer(*UNUSED).in_bulk(list(ids))
