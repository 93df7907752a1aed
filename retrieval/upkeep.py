"""Ask for search's background work, and say how far it has got. The jobs are in `indexing` and `training`."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.db.models import Max, QuerySet

from corpus.encoder.folder import digest
from corpus.models import Sentence, Song
from retrieval.models import Method, SongStamp
from workspace import versions
from workspace.audit import audit
from workspace.errors import Refusal
from workspace.jobs import enqueue
from workspace.models import Job, ModelVersion, Person

INDEX = "retrieval.index"
REBUILD = "retrieval.rebuild"
EXPORT = "retrieval.export"
TRAIN = "retrieval.train"
KEY = "corpus"  # shared by all the jobs that make text searchable
TRAINING_KEY = "doc2vec"
TRAIN_FROM_SENTENCES = 2_000
WITH_VECTORS = (Method.MEANING, Method.DOC2VEC)


class NotReady(Refusal):
    """Search will work once a job that has been asked for is done."""

    status = 503


def index_later() -> Job:
    return enqueue(INDEX, key=KEY)


def stamp_songs(song_ids: Iterable[int]) -> None:
    """Make every process read these songs' likes and sentences again."""
    existing = Song.objects.filter(pk__in=list(song_ids)).order_by("pk").values_list("pk", flat=True)
    stamps = [SongStamp(song_id=song, stamp=secrets.randbits(31)) for song in existing]
    SongStamp.objects.bulk_create(stamps, update_conflicts=True, unique_fields=["song"], update_fields=["stamp"])


def last_job(kind: str) -> Job | None:
    return Job.objects.filter(kind=kind, key=TRAINING_KEY if kind == TRAIN else KEY).order_by("pk").last()


def ensure(kind: str, **arguments: int) -> None:
    """Ask for a job that a search finds wanting, unless it is under way, or was stopped and waits for a person."""
    last = last_job(kind)
    if last is None or last.state == Job.State.DONE or last.arguments != arguments:
        enqueue(kind, key=KEY, **arguments)  # type: ignore[arg-type]


def newest(method: str) -> ModelVersion | None:
    """The version that is in use, or that will be once it has read every sentence."""
    return ModelVersion.objects.filter(kind=method).order_by("number").last()


def has_installed_encoder() -> bool:
    """False when this release, or TIPSMITH_ENCODER, brings other weights than the stored vectors were made with."""
    version = newest(Method.MEANING)
    return version is not None and version.report["digest"] == digest(settings.STARTERS["encoder"])


def last_read(version: ModelVersion) -> int:
    return version.chunks.aggregate(last=Max("last", default=0))["last"]


@transaction.atomic
def request_rebuild(by: Person | None) -> None:
    """Compute every stored vector again. Search keeps using the old ones until the new are complete."""
    for version in filter(None, map(newest, WITH_VECTORS)):
        enqueue(REBUILD, key=KEY, by=by, version_id=version.pk)
    index_later()
    audit(by, "Asked for the search index to be rebuilt.")


def trainable() -> QuerySet[Sentence]:
    return Sentence.objects.filter(is_retired=False, song__is_sample=False)


@transaction.atomic
def request_training(by: Person | None) -> Job:
    """Train TTA-Doc2Vec on the workspace as it is now. If that is already under way, return its job."""
    last = last_job(TRAIN)
    if last and last.is_open:
        return last
    if not (sentences := trainable().count()):
        raise Refusal("There is too little text to train TTA-Doc2Vec. Import more reviews first.")
    if by:
        audit(by, "Asked for TTA-Doc2Vec to be trained.")
    return enqueue(TRAIN, key=TRAINING_KEY, by=by, sentences=sentences)


def train_if_due() -> None:
    """Train TTA-Doc2Vec once there is enough text, and again whenever the text has doubled."""
    last = last_job(TRAIN)
    if trainable().count() >= max(TRAIN_FROM_SENTENCES, 2 * last.arguments["sentences"] if last else 0):
        request_training(None)


@dataclass(frozen=True)
class Status:
    method: Method
    version: ModelVersion | None
    unread: int
    successor: ModelVersion | None


def status_of(method: Method) -> Status:
    version, latest = versions.live(method), newest(method)
    unread = Sentence.objects.filter(pk__gt=last_read(version) if version else 0).count()
    return Status(method, version, unread, None if latest == version else latest)


def unfinished_jobs(*kinds: str) -> list[Job]:
    """The latest job of each kind, unless it went well."""
    return [job for job in map(last_job, kinds) if job and job.state != Job.State.DONE]
