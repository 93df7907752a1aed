"""The worker's side of the index: give every sentence a stored vector under each model version that needs one.

A new version is filled beside the one in use, and takes over only when it has caught up.
"""

import logging
import zlib
from functools import lru_cache
from time import monotonic
from typing import TYPE_CHECKING

import numpy as np
from django.conf import settings
from django.db import connection
from django.db.models import Max, Q, QuerySet
from django.utils.translation import gettext_noop

from corpus.encoder.folder import digest
from corpus.models import Review, Sentence
from retrieval import methods, upkeep
from retrieval.engine.index import pack
from retrieval.models import Chunk, Method
from workspace import versions
from workspace.attempts import Attempt
from workspace.errors import Refusal
from workspace.locks import serialise
from workspace.models import Job, ModelVersion

if TYPE_CHECKING:
    from retrieval.engine.method import Method as Model

logger = logging.getLogger(__name__)
SENTENCES_A_CHUNK = 1024
# A job this short lets the others in its lane take their turn.
SECONDS_A_JOB = 30
STEPS: dict[str, str] = {
    Method.MEANING: gettext_noop("Encoding sentences"),
    Method.DOC2VEC: gettext_noop("Reading sentences with TTA-Doc2Vec"),
}


def index_sentences(attempt: Attempt) -> None:
    if _left_to_another(attempt):
        return
    _discard_superseded(attempt)
    _adopt_encoder(attempt)
    if not Review.objects.filter(is_cut=False).exists():
        upkeep.train_if_due()
    deadline = monotonic() + SECONDS_A_JOB
    # TTA-Doc2Vec goes before the encoder, so that it works even where the base model cannot be downloaded.
    for version in list(_versions().order_by("-is_live", "kind")):
        _trim(attempt, version)
        try:
            _fill(attempt, version, deadline)
        except Refusal as refusal:
            if _is_newest(version):
                raise
            logger.warning("New sentences wait for the next search model, as the old one fails: %s", refusal)
    with attempt.writing():
        serialise("search")
        if any(not version.is_live or _unread(upkeep.last_read(version)).exists() for version in _versions()):
            upkeep.index_later()
        attempt.finish()


def rebuild(attempt: Attempt, version_id: int) -> None:
    """Start the version's model afresh as a new version, unless a newer one is on its way."""
    version = ModelVersion.objects.filter(pk=version_id).first()
    with attempt.writing():
        serialise("versions")
        if version and _is_newest(version):
            versions.add(version.kind, methods.folder_of(version), version.report, attempt.job.created_by)
            upkeep.index_later()
        attempt.finish()


def store_chunk(version: ModelVersion, after: int, ids: np.ndarray, fingerprint: int, vectors: np.ndarray) -> None:
    data = pack(ids, vectors)
    Chunk.objects.create(
        version=version, after=after, last=ids[-1], fingerprint=fingerprint, checksum=zlib.crc32(data), data=data
    )


def _versions() -> QuerySet[ModelVersion]:
    """Each method's version in use, and its successor if it has one."""
    newest = [version.pk for version in map(upkeep.newest, upkeep.WITH_VECTORS) if version]
    return ModelVersion.objects.filter(Q(is_live=True) | Q(pk__in=newest), kind__in=upkeep.WITH_VECTORS)


def _unread(after: int) -> QuerySet[Sentence]:
    return Sentence.objects.filter(pk__gt=after).order_by("pk")


def _left_to_another(attempt: Attempt) -> bool:
    """Only one job indexes at a time. It looks for more work as it ends, under the same lock."""
    with attempt.writing():
        serialise("search")
        running = Job.objects.filter(kind=upkeep.INDEX, key=upkeep.KEY, state=Job.State.RUNNING)
        if another := running.exclude(pk=attempt.job.pk).exists():
            attempt.finish()
        return another


def _discard_superseded(attempt: Attempt) -> None:
    """Not done at the changeover itself, when a web process may still be reading the old version."""
    known = list(ModelVersion.objects.filter(kind__in=[*upkeep.WITH_VECTORS, methods.EXPORTED]))
    kept = list(_versions())
    digests = [version.report["digest"] for version in kept]
    for version in known:
        if version in kept or (version.kind == methods.EXPORTED and version.report["digest"] in digests):
            continue
        for chunk in list(version.chunks.values_list("pk", flat=True)):
            with attempt.writing():
                Chunk.objects.filter(pk=chunk).delete()
        with attempt.writing():
            versions.discard(version)


def _is_newest(version: ModelVersion) -> bool:
    return version == upkeep.newest(version.kind)


def _adopt_encoder(attempt: Attempt) -> None:
    """Keep a copy of the installed encoder, so that its vectors can be searched after a release has replaced it."""
    if Sentence.objects.exists() and not upkeep.has_installed_encoder():
        folder = settings.STARTERS["encoder"]
        with attempt.writing():
            versions.add(Method.MEANING, folder, {"digest": digest(folder)})


def _trim(attempt: Attempt, version: ModelVersion) -> None:
    """Drop the last chunks if their sentences are gone: after a restore, those ids are given out again."""
    ends = version.chunks.order_by("last").values_list("last", "fingerprint")
    while (end := ends.last()) and not Sentence.objects.filter(pk=end[0], fingerprint=end[1]).exists():
        with attempt.writing():
            version.chunks.filter(last=end[0]).delete()


def _fill(attempt: Attempt, version: ModelVersion, deadline: float) -> None:
    first = after = upkeep.last_read(version)
    end = Sentence.objects.aggregate(end=Max("pk", default=0))["end"]
    if not version.is_live and version.kind == Method.MEANING and connection.vendor != "sqlite":
        methods.export(attempt, version)
    while rows := list(_unread(after).values_list("pk", "fingerprint", "text")[:SENTENCES_A_CHUNK]):
        if monotonic() > deadline:
            return
        attempt.progress(min((after - first) / max(end - first, 1), 1), STEPS[version.kind])
        ids, fingerprints, texts = zip(*rows, strict=True)
        vectors = _model(version, version.uid).sentences(texts)
        with attempt.writing():
            store_chunk(version, after, np.array(ids), fingerprints[-1], vectors)
            # A method's first version has nothing to wait for.
            if not versions.live(version.kind):
                versions.promote(version)
        after = ids[-1]
    if not version.is_live:
        with attempt.writing():
            versions.promote(version)


@lru_cache(maxsize=3)
def _model(version: ModelVersion, uid: str) -> "Model":
    """Cached by `uid` too, because restoring a backup can give a version's id to another."""
    return methods.for_sentences(version)
