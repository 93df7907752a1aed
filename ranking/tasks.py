from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.dispatch import receiver
from django.utils.translation import gettext_noop

from annotation.signals import retirement_changed, verdicts_changed
from corpus.models import Sentence, Song
from corpus.signals import sentences_added, songs_changed
from ranking.feed import announce_new_song_ids
from ranking.scheduling import RANK, RETRAIN, SCORE, rank_later, score_later
from workspace.attempts import Attempt
from workspace.jobs import job
from workspace.models import Lane, Person


@receiver(songs_changed)
def follow_songs(song_ids: Sequence[int], by: Person | None = None, **_: Any) -> None:
    rank_later(song_ids, by)
    announce_new_song_ids()


@receiver(sentences_added)
def score_new_sentences(**_: Any) -> None:
    score_later()


@receiver([verdicts_changed, retirement_changed])
def follow_verdicts(sentence_ids: Sequence[int], **_: Any) -> None:
    from ranking.proposals import follow_judgements, propose_at

    wordings = defaultdict(set)
    for song_id, wording in Sentence.objects.filter(pk__in=sentence_ids).values_list("song", "fingerprint"):
        wordings[song_id].add(wording)
    for song_id in sorted(wordings):
        propose_at(song_id, follow_judgements(song_id, wordings[song_id]))


@job(RANK, gettext_noop("Finding tips"), Lane.PROMPT)
def rank(attempt: Attempt, songs: list[int]) -> dict[str, int]:
    from ranking.runs import rank_song

    for done, pk in enumerate(songs):

        def progress(share: float, step: str, done: int = done) -> None:
            attempt.progress((done + share) / len(songs), step if len(songs) == 1 else "")

        for song in Song.objects.filter(pk=pk):
            rank_song(attempt, song, progress)
    return {"songs": len(songs)}


@job(SCORE, gettext_noop("Scoring sentences for campaigns"), Lane.BACKGROUND)
def score(attempt: Attempt) -> None:
    from ranking.scoring import score_sample

    if score_sample(attempt):
        score_later()


@job(RETRAIN, gettext_noop("Retraining the style model"), Lane.TRAINING)
def retrain(attempt: Attempt) -> None:
    from ranking import retraining

    retraining.retrain(attempt)
