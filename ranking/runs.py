"""Ranking a stored song: the pipeline, with the database as its memory."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, replace
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from corpus import models as corpus
from corpus.cutting import REVIEWS_A_TRANSACTION, cut_reviews
from corpus.models import Song, digest_of
from corpus.text.cleaning import fingerprint
from ranking.engine.candidates import Style
from ranking.engine.pipeline import Ranking
from ranking.engine.reviews import Review, Sentence, prepared
from ranking.judgements import wordings_judged_tips
from ranking.models import STYLE, Run, Tip
from ranking.preferences import current_settings
from ranking.proposals import follow_judgements, hold, pool_entry, renew, standing_tips, untouched
from ranking.scheduling import scoring_context
from ranking.scoring import forget_scores, reader_of, styles_of
from workspace import versions
from workspace.attempts import Attempt

MOST_LIKED = 500  # always read again, since a later import may have raised their likes


def rank_song(attempt: Attempt, song: Song, progress: Callable[[float, str], None]) -> None:
    """Rank the song's sentences with the model and settings in use, and renew its proposals."""
    version, settings = versions.current(STYLE), current_settings()
    run = Run(song=song, version=version, settings=asdict(settings), context=scoring_context(song))
    run.started_at = timezone.now()
    previous = Run.objects.filter(song=song).defer("pool").first()
    judged_tips = wordings_judged_tips(song.pk)
    with attempt.writing():
        if previous and previous.context != run.context:
            forget_scores(song)
        if judged_tips:
            follow_judgements(song.pk, judged_tips)

    def cut(reviews: Sequence[Review]) -> list[Sentence]:
        sentences = []
        for first in range(0, len(reviews), REVIEWS_A_TRANSACTION):
            progress(0.3 + 0.3 * first / len(reviews), gettext_noop("Cutting the promising reviews"))
            ids = [review.key for review in reviews[first : first + REVIEWS_A_TRANSACTION]]
            cut_reviews(attempt, ids)
            sentences += _sentences(corpus.Sentence.objects.filter(review__in=ids, is_retired=False))
        return sentences

    def style(sentences: Sequence[Sentence]) -> list[Style]:
        progress(0.6, gettext_noop("Scoring sentences"))
        styles = styles_of(attempt, song, version, {sentence.key: sentence.text for sentence in sentences})
        return [styles[sentence.key] for sentence in sentences]

    progress(0, gettext_noop("Reading the reviews"))
    pipeline = replace(reader_of(version).pipeline(settings, song.title, song.singer), cut=cut, style=style)
    ids = list(song.reviews.order_by("pk").values_list("pk", flat=True))
    run.reviews, run.last_review = len(ids), max(ids, default=0)
    reviews, seen, unread = song.reviews.filter(pk__lte=run.last_review), 0, Counter[str]()
    if previous and _can_go_on_from(previous, run):
        most_liked = reviews.filter(likes__gt=0).order_by("-likes").values_list("pk", flat=True)[:MOST_LIKED]
        seen, unread = previous.last_review, Counter(previous.unread)
        reviews = reviews.filter(pk__gt=seen) | reviews.filter(pk__in=[*previous.used, *most_liked])
    written = reviews.order_by("pk").values_list("pk", "text", "likes", "ready_made")
    ranking = pipeline.rank(prepared(written), len(ids), _chosen_by_people(song, pipeline.languages))
    run.unread = dict(unread + Counter(review.language for review in ranking.unread if review.key > seen))
    run.used = [] if settings.thorough else sorted({review.key for review in ranking.used})
    run.topics, run.pool = _topics(ranking), _pool(ranking)
    with attempt.writing():
        hold(song.pk)
        overtaken = Run.objects.filter(song=song, started_at__gt=run.started_at)
        if Song.objects.filter(pk=song.pk).exists() and not overtaken.exists():
            Run.objects.filter(song=song).delete()
            run.save()
            renew(run)


def _can_go_on_from(previous: Run, run: Run) -> bool:
    """Whether the reviews that the previous run passed over would be passed over again, and none has slipped by."""
    return (
        (previous.version_id, previous.settings, previous.context) == (run.version_id, run.settings, run.context)
        and bool(previous.used)
        and run.song.reviews.filter(pk__lte=previous.last_review).count() == previous.reviews
        # A song that has doubled is allowed many more sentences than were kept.
        and run.reviews < 2 * previous.reviews
    )


def _chosen_by_people(song: Song, languages: Collection[str]) -> list[Sentence]:
    tips = standing_tips(song.pk)
    chosen = tips.exclude(pk__in=untouched(tips).filter(origin=Tip.Origin.MODEL).values("pk"))
    return _sentences(corpus.Sentence.objects.filter(tips__in=chosen, language__in=languages))


def _sentences(rows: QuerySet[corpus.Sentence]) -> list[Sentence]:
    values = rows.values_list("pk", "text", "review__likes", "review__ready_made")
    return [Sentence(pk, text, likes or 0, ready) for pk, text, likes, ready in values]


def _topics(ranking: Ranking) -> list[dict[str, Any]]:
    named = zip(ranking.topics.names(), ranking.topics.shares.tolist(), strict=True)
    return [{"words": words, "share": share} for words, share in named]


def _pool(ranking: Ranking) -> list[dict[str, Any]]:
    return [
        pool_entry(sentence.key, digest_of(fingerprint(sentence.text)), candidate)
        for sentence, candidate in zip(ranking.sentences, ranking.pool, strict=True)
    ]
