"""When songs are ranked, and in which lane."""

from collections.abc import Iterable, Sequence
from functools import cache

from django.conf import settings

from corpus.encoder.folder import digest
from corpus.models import Song
from ranking.models import STYLE, Run
from workspace.jobs import enqueue
from workspace.models import Job, Lane, Person

RANK, SCORE, RETRAIN = "ranking.rank", "ranking.score", "ranking.retrain"

# Beyond this, several songs are a bulk import, which must not stand before a song that someone has just submitted.
PROMPT_SONGS, PROMPT_REVIEWS = 12, 15_000
SONGS_A_JOB = 25

_digest = cache(digest)


def scoring_context(song: Song) -> list[str]:
    """What a song's stored scores depend on besides their version: an upgrade may change the starter itself."""
    return [song.title, song.singer, _digest(settings.STARTERS[STYLE])]


def rank_later(song_ids: Sequence[int], by: Person | None) -> list[Job]:
    """Small songs go first, so that a bulk import shows its first tips at once."""
    wanted = set(song_ids)
    among = Song.objects.filter(pk__range=(min(wanted, default=0), max(wanted, default=0)))
    songs = [song for song in among.order_by("review_count", "pk").only("title", "review_count") if song.pk in wanted]
    if len(songs) == 1 or (len(songs) <= PROMPT_SONGS and sum(song.review_count for song in songs) <= PROMPT_REVIEWS):
        return [enqueue(RANK, key=f"song:{song.pk}", subject=song.title, by=by, songs=[song.pk]) for song in songs]
    batches = [songs[first : first + SONGS_A_JOB] for first in range(0, len(songs), SONGS_A_JOB)]
    return [
        enqueue(
            RANK,
            key=f"songs:{batch[0].pk}",
            subject=f"{batch[0].title} +{len(batch) - 1}",
            lane=Lane.BACKGROUND,
            by=by,
            songs=[song.pk for song in batch],
        )
        for batch in batches
    ]


def rank_all_later(by: Person) -> None:
    """After a change of model or settings."""
    rank_later(list(Run.objects.values_list("song", flat=True)), by)
    score_later()


def rank_outdated_later() -> None:
    """After an upgrade that brought a new starter."""
    runs = Run.objects.select_related("song").only("context", "song__title", "song__singer")
    if outdated := [run.song_id for run in runs if run.context != scoring_context(run.song)]:
        rank_later(outdated, None)
        score_later()


def score_later() -> None:
    enqueue(SCORE, key="scores")


def open_ranking_jobs(song_ids: Iterable[int]) -> list[Job]:
    """The queued and running jobs that will rank any of these songs."""
    return _ranking_jobs(song_ids, Job.OPEN)


def ranking_job(song: Song) -> Job | None:
    """The job that will rank this song, or the latest one that was meant to if that failed or was cancelled."""
    jobs = _ranking_jobs([song.pk], [*Job.OPEN, Job.State.FAILED, Job.State.CANCELLED])
    if not jobs or Run.objects.filter(song=song, started_at__gt=jobs[-1].created_at).exists():
        return None
    return jobs[-1]


def _ranking_jobs(song_ids: Iterable[int], states: Sequence[str]) -> list[Job]:
    wanted = set(song_ids)
    jobs = Job.objects.filter(kind=RANK, state__in=states).order_by("pk")
    return [job for job in jobs if wanted.intersection(job.arguments["songs"])]
