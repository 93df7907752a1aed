"""Choosing a campaign's sentences: all that match, a random sample, or those that the model is least sure of."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from typing import Any

import numpy as np
from django.db import models, transaction
from django.db.models import Exists, OuterRef, QuerySet, Sum
from django.db.models.functions import Length
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from annotation.campaigns import Pick, add_items
from annotation.models import Campaign, Item, Verdict
from annotation.settling import BATCH
from corpus.models import Sentence, Song
from corpus.text.cleaning import fingerprint
from corpus.text.likeness import alike
from workspace.attempts import Attempt
from workspace.errors import Refusal
from workspace.jobs import enqueue
from workspace.models import Job, Person

# From songs with more reviews than this, sentences are drawn by a job.
REVIEWS_AT_ONCE = 3000


class Method(models.TextChoices):
    LEAST_SURE = "least_sure", _("Where the model is least sure")
    RANDOM = "random", _("At random")
    ALL = "all", _("All that match")


DEFAULT_METHOD = Method.LEAST_SURE


@dataclass(frozen=True)
class Selection:
    """Which sentences to draw. No songs and no genre means all songs."""

    method: str = DEFAULT_METHOD
    size: int = 200
    song_ids: Sequence[int] = field(default_factory=list)
    genre: str = ""
    random_share: float = 0.2
    shortest: int | None = None
    longest: int | None = None
    with_verdicts: bool = False


@transaction.atomic
def fill_campaign(campaign: Campaign, selection: Selection, by: Person | None) -> Job | None:
    """Add the selection to the campaign: at once, or through the job that is returned if there is much to read."""
    if selection.method not in Method or selection.size < 1 or not 0 <= selection.random_share <= 1:
        raise Refusal("Choose a method, a size of 1 or more, and a random share between 0 and 100%%.")
    if not _candidates(campaign, selection).exists():
        raise Refusal(
            "No new sentence matches. Widen the songs or the lengths, include sentences that have a verdict, "
            "or wait until the reviews have been cut."
        )
    if _songs(selection).aggregate(reviews=Sum("review_count"))["reviews"] <= REVIEWS_AT_ONCE:
        add_items(campaign, draw(campaign, selection))
        return None
    arguments: dict[str, Any] = {"pk": campaign.pk, "had": campaign.items.count(), "selection": asdict(selection)}
    return enqueue("annotation.fill", key=f"campaign:{campaign.pk}", subject=campaign.name, by=by, **arguments)


def fill_in_batches(attempt: Attempt, campaign: Campaign, selection: Selection, had: int) -> int:
    """The job's work. `had` is the campaign's size beforehand, from which a second attempt knows what is done."""
    attempt.progress(0, gettext_noop("Choosing sentences"))
    remaining = replace(selection, size=max(selection.size + had - campaign.items.count(), 0))
    picks = draw(campaign, remaining, progress=lambda share: attempt.progress(share / 2))
    for first in range(0, len(picks), BATCH):
        attempt.progress((1 + first / len(picks)) / 2, gettext_noop("Adding them to the campaign"))
        with attempt.writing():
            add_items(campaign, picks[first : first + BATCH])
    return len(picks)


def draw(
    campaign: Campaign,
    selection: Selection,
    seed: int | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> list[Pick]:
    """The selection's sentences, song by song, and shuffled within a song so that their place tells nothing."""
    random = np.random.default_rng(seed)
    candidates = _candidates(campaign, selection)
    if selection.method == Method.ALL:
        rows = candidates.order_by("song", "pk").values_list("song", "fingerprint", "pk")
        firsts: dict[tuple[int, int], Pick] = {}
        for song, words, pk in rows.iterator():
            firsts.setdefault((song, words), Pick(pk, song))
        return list(firsts.values())

    elsewhere = Exists(Item.objects.filter(sentence=OuterRef("pk")))
    table = np.array(list(candidates.order_by("pk").values_list("pk", "song", "style_score", elsewhere)), float)
    ids, songs, scores, taken = table.reshape(-1, 4).T
    at_random = _spread(songs, random.random(len(ids)), 1, taken)
    distinct, picks = _Distinct(), list[Pick]()

    def pick(order: np.ndarray, drawn: str, up_to: int) -> None:
        for sentence, song in islice(distinct.among(ids[order].astype(int).tolist()), max(up_to - len(picks), 0)):
            picks.append(Pick(sentence, song, drawn))
            progress(len(picks) / selection.size)

    if selection.method == Method.LEAST_SURE:
        pick(at_random, Item.Drawn.RANDOM, math.ceil(selection.size * selection.random_share))
        scored = np.flatnonzero(~np.isnan(scores))
        # A song may give twice its even share before the others have given theirs.
        turn = 1 + 2 * selection.size // max(len(np.unique(songs[scored])), 1)
        unsure = _spread(songs[scored], np.abs(scores[scored]), turn, taken[scored])
        pick(scored[unsure], Item.Drawn.LEAST_SURE, selection.size)
    pick(at_random, Item.Drawn.RANDOM, selection.size)
    if len(picks) < selection.size or len(picks) == len(ids):
        # A sample that took everything favoured nothing, so all of it is fair to measure on.
        picks = [pick._replace(drawn=Item.Drawn.RANDOM) for pick in picks]
    return sorted((picks[at] for at in random.permutation(len(picks))), key=lambda pick: pick.song_id)


def _songs(selection: Selection) -> QuerySet[Song]:
    songs = Song.objects.filter(genre=selection.genre) if selection.genre else Song.objects.all()
    if selection.song_ids:
        return songs.filter(pk__in=selection.song_ids)
    return songs.filter(is_sample=not Song.objects.filter(is_sample=False).exists())


def _candidates(campaign: Campaign, selection: Selection) -> QuerySet[Sentence]:
    here = Item.objects.filter(campaign=campaign, sentence=OuterRef("pk"))
    sentences = Sentence.objects.filter(~Exists(here), song__in=_songs(selection), is_retired=False)
    sentences = sentences.alias(length=Length("text"))
    if selection.shortest:
        sentences = sentences.filter(length__gte=selection.shortest)
    if selection.longest:
        sentences = sentences.filter(length__lte=selection.longest)
    if selection.with_verdicts:
        return sentences
    decided = Verdict.objects.filter(sentence=OuterRef("pk"), withdrawn_at=None, is_tip__isnull=False)
    return sentences.filter(~Exists(decided))


def _spread(songs: np.ndarray, keys: np.ndarray, turn: int, taken: np.ndarray) -> np.ndarray:
    """An order by `keys` in which songs take turns of `turn` sentences, and those in other campaigns come last."""
    by_song = np.lexsort((keys, taken, songs))
    rank = np.empty(len(songs), int)
    rank[by_song] = np.arange(len(songs)) - np.searchsorted(songs[by_song], songs[by_song])
    return np.lexsort((keys, rank // turn, taken))


class _Distinct:
    """Lets through sentences that are not near-copies of any let through before."""

    RUN = 3
    REMEMBERED = 4

    def __init__(self) -> None:
        self.seen: set[str] = set()
        # Comparing with every earlier sentence is quadratic; a near-copy shares a run of characters with its original.
        self.by_run: dict[str, list[str]] = defaultdict(list)

    def among(self, ids: Sequence[int]) -> Iterator[tuple[int, int]]:
        """The id and song of each sentence that passes, in order."""
        for first in range(0, len(ids), BATCH):
            batch = ids[first : first + BATCH]
            rows = {row[0]: row for row in Sentence.objects.filter(pk__in=batch).values_list("pk", "song", "text")}
            yield from (rows[pk][:2] for pk in batch if pk in rows and self._admit(rows[pk][2]))

    def _admit(self, text: str) -> bool:
        folded = fingerprint(text)
        runs = {folded[at : at + self.RUN] for at in range(len(folded) - self.RUN + 1)}
        neighbours = {other for run in runs for other in self.by_run.get(run, ())[-self.REMEMBERED :]}
        if folded in self.seen or any(alike(text, other) for other in neighbours):
            return False
        self.seen.add(folded)
        for run in runs:
            self.by_run[run].append(text)
        return True
