"""Style scores of stored sentences. A sentence is scored once by each model version."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from pathlib import Path

from django.conf import settings
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Length

from corpus.models import Sentence, Song
from ranking.engine.candidates import Style
from ranking.engine.reader import Reader
from ranking.models import STYLE, Score
from ranking.preferences import current_settings
from workspace import versions
from workspace.attempts import Attempt
from workspace.models import ModelVersion

SENTENCES_A_TRANSACTION = 500
# Ranking scores only a song's best sentences. A least-sure campaign needs ordinary ones to choose from as well.
SAMPLE_A_SONG = 500
SENTENCES_A_JOB = 4000


def reader_of(version: ModelVersion) -> Reader:
    return reader_in(versions.folder_of(version))


@lru_cache(maxsize=1)
def reader_in(style_folder: Path) -> Reader:
    return Reader(settings.STARTERS["segmenter"], style_folder, settings.COMPILED)


def styles_of(attempt: Attempt, song: Song, version: ModelVersion, texts: Mapping[int, str]) -> dict[int, Style]:
    """The style of each of a song's sentences, given by id: remembered, or scored now and stored."""
    styles: dict[int, Style] = {}
    ids = iter(texts)
    while batch := list(islice(ids, SENTENCES_A_TRANSACTION)):
        stored = Score.objects.filter(version=version, sentence__in=batch).values_list("sentence", "logit", "criterion")
        styles |= {pk: Style(logit, criterion) for pk, logit, criterion in stored}
        missing = [pk for pk in batch if pk not in styles]
        scored = reader_of(version).styles([texts[pk] for pk in missing], song.title, song.singer)
        styles |= zip(missing, scored, strict=True)
        with attempt.writing():
            # Undoing an import may have removed some meanwhile.
            present = Sentence.objects.filter(pk__in=missing).values_list("pk", flat=True)
            Score.objects.bulk_create(
                (Score(sentence_id=pk, version=version, **styles[pk]._asdict()) for pk in present),
                ignore_conflicts=True,
            )
            score = Subquery(Score.objects.filter(version=version, sentence=OuterRef("pk")).values("logit"))
            behind = Sentence.objects.filter(pk__in=batch).exclude(style_version=version)
            behind.update(style_score=score, style_version=version)
    return styles


def forget_scores(song: Song) -> None:
    Score.objects.filter(sentence__song=song).delete()
    song.sentences.exclude(style_version=None).update(style_score=None, style_version=None)


def score_sample(attempt: Attempt) -> bool:
    """Score some more of each song's random sample with the model in use. Returns whether any is left to do."""
    version = versions.current(STYLE)
    sentences = _scorable(version)
    wanting = (
        sentences.values("song")
        .annotate(total=Count("pk"), scored=Count("pk", filter=Q(style_version=version)))
        .order_by("-song")
        .values_list("song", "total", "scored")
    )
    done = 0
    for song_id, total, scored in list(wanting):
        if (room := min(total, SAMPLE_A_SONG) - scored) <= 0:
            continue
        if done >= SENTENCES_A_JOB:
            return True
        attempt.progress(done / SENTENCES_A_JOB)
        # A fingerprint is a hash, so its order is a random one that the index already holds.
        unscored = sentences.filter(song=song_id).exclude(style_version=version).order_by("fingerprint")
        for song in Song.objects.filter(pk=song_id):
            done += len(styles_of(attempt, song, version, dict(unscored.values_list("pk", "text")[:room])))
    return False


def _scorable(version: ModelVersion) -> QuerySet[Sentence]:
    chosen = current_settings()
    return Sentence.objects.alias(length=Length("text")).filter(
        is_retired=False,
        language__in=reader_of(version).model.languages,
        length__gte=chosen.min_length,
        length__lte=chosen.max_length,
    )
