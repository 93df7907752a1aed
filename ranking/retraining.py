"""Training a candidate style model on the team's labels, comparing it, and switching between versions."""

import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext_noop

from corpus.encoder.folder import Card
from corpus.encoder.sources import song_key
from corpus.models import Song
from ranking.engine.style_examples import Example
from ranking.labels import Label, team_labels
from ranking.models import STYLE
from ranking.preferences import current_settings
from ranking.scheduling import RETRAIN, rank_all_later
from workspace import versions
from workspace.attempts import Attempt
from workspace.audit import audit
from workspace.errors import Conflict, Refusal
from workspace.jobs import enqueue
from workspace.locks import serialise
from workspace.models import Job, ModelVersion, Person

if TYPE_CHECKING:
    from ranking.engine.reader import Reader

FEWEST_LABELS = 50
FEWEST_OF_A_KIND = 10
HELD_OUT_SHARE = 0.2
FEWEST_HELD_OUT = 10

Lessons = dict[Song, list[Label]]


@dataclass(frozen=True)
class Split:
    training: Lessons
    held_out: Lessons


def split_labels(current: ModelVersion) -> Split:
    """Hold out about a fifth of the labels, by song, from songs that neither model will have trained on."""
    labels = team_labels()
    _check_enough(labels)
    songs = Song.objects.only("external_id", "title", "singer").in_bulk({label.song_id for label in labels})
    lessons: Lessons = defaultdict(list)
    for label in labels:
        lessons[songs[label.song_id]].append(label)
    seen = {*Card.read(versions.folder_of(current)).songs, *Card.read(settings.STARTERS[STYLE]).songs}
    held_out: Lessons = {}
    # The order is arbitrary but lasting, so later retrainings hold out the same songs.
    for song in sorted(lessons, key=lambda song: zlib.crc32(key_of(song).encode())):
        fair = [label for label in lessons[song] if not label.borderline]
        wanting = _count(held_out) < max(HELD_OUT_SHARE * len(labels), FEWEST_HELD_OUT)
        fits = sum(len(lessons[other]) for other in [*held_out, song]) <= len(labels) * 0.6
        if wanting and fits and key_of(song) not in seen and len({label.is_tip for label in fair}) == 2:
            held_out[song] = fair
    if _count(held_out) < FEWEST_HELD_OUT:
        raise Refusal(
            "A new model must be compared on songs that neither model has trained on, and there are too few. "
            "Label a few more songs that are new to the model, with both tips and non-tips."
        )
    # Two songs may share a title and singer, and would then share a place in the model's record.
    kept_back = set(map(key_of, held_out))
    training = {song: taught for song, taught in lessons.items() if key_of(song) not in kept_back}
    return Split(training, held_out)


def key_of(song: Song) -> str:
    return song_key(song.external_id, song.title, song.singer)


@transaction.atomic
def start_retraining(by: Person) -> Job:
    """Refuses at once if the labels will not do."""
    serialise("retraining")
    if Job.objects.filter(kind=RETRAIN, state__in=Job.OPEN).exists():
        raise Conflict("A model is already being trained.")
    split_labels(versions.current(STYLE))
    audit(by, "Started retraining the style model.")
    return enqueue(RETRAIN, key="style", by=by)


def retrain(attempt: Attempt) -> None:
    """Store a candidate with its comparison. It always starts from the starter, so retrainings do not pile up."""
    from ranking.engine.style_training import train_style
    from ranking.scoring import reader_in, reader_of

    current = versions.current(STYLE)
    split = split_labels(current)
    examples = [example for song, labels in split.training.items() for example in _examples(song, labels)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "model")
        train_style(
            examples,
            folder,
            start=settings.STARTERS[STYLE],
            progress=lambda share: attempt.progress(0.85 * share, gettext_noop("Training")),
        )
        attempt.progress(0.85, gettext_noop("Comparing the two models"))
        report = {
            "labels": _count(split.training),
            "songs": len(split.training),
            "held_out_labels": _count(split.held_out),
            "held_out_songs": sorted(song.pk for song in split.held_out),
            "compared_with": current.number,
            "former": _figures(reader_of(current), split.held_out),
            "candidate": _figures(reader_in(folder), split.held_out),
        }
        with attempt.writing():
            attempt.finish({"version": versions.add(STYLE, folder, report, attempt.job.created_by).number})


@transaction.atomic
def promote(version: ModelVersion, by: Person) -> None:
    """Put a version in use. Proposals are renewed in the background; decisions stay."""
    if version != versions.current(STYLE):
        versions.promote(version, by)
        rank_all_later(by)


@transaction.atomic
def roll_back(by: Person, seen: int | None = None) -> ModelVersion:
    """`seen` is the number of the version that the person saw in use, so that a double click goes back only once."""
    serialise("versions")
    if seen not in (None, versions.current(STYLE).number):
        raise Conflict("The model in use has changed since you last saw it.")
    version = versions.roll_back(STYLE, by)
    rank_all_later(by)
    return version


def _examples(song: Song, labels: Sequence[Label]) -> Iterator[Example]:
    """A tip with several criteria shares its weight among them."""
    for label in labels:
        criteria: Sequence[int | None] = label.criteria or [None]
        for criterion in criteria:
            yield Example(label.text, song.title, song.singer, key_of(song), label.is_tip, criterion, 1 / len(criteria))


def _figures(reader: "Reader", lessons: Lessons) -> dict[str, Any]:
    from ranking.engine.evaluation import Judged, judged_pool, measure

    chosen = current_settings()
    pools = [
        judged_pool(
            [Judged(label.text, label.likes, label.is_tip, label.criteria) for label in labels],
            reader.styles([label.text for label in labels], song.title, song.singer),
            chosen,
            reader.model.languages,
        )
        for song, labels in lessons.items()
    ]
    return asdict(measure(pools, chosen, fewest_tips=1))


def _check_enough(labels: Sequence[Label]) -> None:
    tips = sum(label.is_tip for label in labels)
    if len(labels) < FEWEST_LABELS or min(tips, len(labels) - tips) < FEWEST_OF_A_KIND:
        raise Refusal(
            "Retraining needs at least %(fewest)s labels, of which %(kind)s are tips and %(kind)s are not. "
            "So far there are %(tips)s tips and %(others)s others. Decide on more tips, or run a campaign.",
            fewest=FEWEST_LABELS,
            kind=FEWEST_OF_A_KIND,
            tips=tips,
            others=len(labels) - tips,
        )


def _count(lessons: Lessons) -> int:
    return sum(map(len, lessons.values()))
