"""The searching side of the index: each process derives its own from the stored vectors, and keeps it up to date."""

import logging
import threading
import zlib
from collections import defaultdict
from functools import lru_cache

import numpy as np
from django.conf import settings

from retrieval import methods, upkeep
from retrieval.engine.index import VectorIndex
from retrieval.engine.method import Method as Model
from retrieval.models import Method
from retrieval.upkeep import NotReady
from workspace import versions
from workspace.errors import Refusal
from workspace.models import ModelVersion

logger = logging.getLogger(__name__)
CHUNKS_AT_ONCE = 64


class Space:
    """One model version: the means to turn words into a vector, and the index of its sentences' vectors."""

    def __init__(self, version: ModelVersion, model: Model) -> None:
        self.version = version
        self.floor = model.floor
        self.index = VectorIndex(model.dimensions, settings.CACHE)
        # Changing a filter or a mark repeats the words.
        self.vector_of = lru_cache(maxsize=256)(lambda words: model.queries([words])[0])
        self.last = 0
        self._checksum = 0

    def is_of(self, version: ModelVersion) -> bool:
        """False also when a restored backup has taken away the last chunk that was read."""
        if version.uid != self.version.uid:
            return False
        return not self.last or version.chunks.filter(last=self.last, checksum=self._checksum).exists()

    def catch_up(self) -> None:
        chunks = self.version.chunks.order_by("last").values_list("after", "last", "checksum", "data")
        while rows := list(chunks.filter(last__gt=self.last)[:CHUNKS_AT_ONCE]):
            afters, lasts, checksums, _ = zip(*rows, strict=True)
            sound = [data for _, _, checksum, data in rows if zlib.crc32(data) == checksum]
            if len(sound) < len(rows) or not np.array_equal(afters, [self.last, *lasts[:-1]]):
                logger.warning("Some stored vectors are missing or damaged, so they will be computed again.")
                upkeep.ensure(upkeep.REBUILD, version_id=self.version.pk)
            self.index.extend(b"".join(sound))
            self.last, self._checksum = lasts[-1], checksums[-1]


_spaces: dict[str, Space] = {}
_locks: dict[str, threading.Lock] = defaultdict(threading.Lock)
_loading: set[str] = set()


def current(method: str, last_sentence: int) -> Space:
    """The method's space, with all the vectors that are stored. Asks for those that are not."""
    # While one request loads a new version, the others go on with the old.
    if method in _loading and (old := _spaces.get(method)):
        return old
    with _locks[method]:
        version = _live(method)
        if (space := _spaces.get(method)) and space.is_of(version):
            space.catch_up()
        else:
            _loading.add(method)
            try:
                space = _spaces[method] = _loaded(version)
            finally:
                _loading.discard(method)
    if space.last < last_sentence:
        upkeep.ensure(upkeep.INDEX)
    return space


def forget() -> None:
    _spaces.clear()


def _live(method: str) -> ModelVersion:
    if version := versions.live(method):
        return version
    if method == Method.DOC2VEC and not upkeep.newest(method):
        raise Refusal("TTA-Doc2Vec has not been trained on this workspace yet.")
    upkeep.ensure(upkeep.INDEX)
    raise NotReady("The sentences are not indexed yet. Exact text can be searched in the meantime.")


def _loaded(version: ModelVersion) -> Space:
    if version.kind == Method.MEANING and not upkeep.has_installed_encoder():
        upkeep.ensure(upkeep.INDEX)
    if not (model := methods.for_queries(version)):
        upkeep.ensure(upkeep.EXPORT, version_id=version.pk)
        raise NotReady("A worker is preparing the search model for this machine. Try again in a moment.")
    space = Space(version, model)
    space.catch_up()
    return space
