"""The vector index: one bit a dimension in memory to draw up a shortlist, one byte a dimension on disk to order it."""

import tempfile
import threading
import weakref
from pathlib import Path
from typing import Any

import numpy as np

SCAN_UP_TO = 16_000  # so few vectors are all scored, in about the time that a shortlist takes
SHORTLIST = 4_000
ONE_IN = 600  # the more vectors there are, the more of them one bit a dimension mistakes for the best
BLOCK = 2_048  # vectors that fit the processor's cache once they are floats


def _record(dimensions: int) -> np.dtype:
    return np.dtype([("id", "<i8"), ("scale", "<f4"), ("code", "i1", (dimensions,))])


def pack(ids: np.ndarray, vectors: np.ndarray) -> bytes:
    """Vectors in the form that is stored, and that `VectorIndex.extend` reads. Zero vectors are left out."""
    peaks = np.abs(vectors).max(axis=1)
    kept = peaks > 0
    records = np.empty(kept.sum(), _record(vectors.shape[1]))
    records["id"], records["scale"] = ids[kept], peaks[kept] / 127
    records["code"] = np.rint(vectors[kept] / records["scale"][:, None])
    return records.tobytes()


def _floats(records: np.ndarray) -> np.ndarray:
    return records["code"] * records["scale"][:, None]


class VectorIndex:
    """Finds the vectors with the highest dot product. It only grows, by rising ids, and threads may share it.

    Its file in `folder` has no name, so nothing else can damage it and it is gone when the process ends.
    """

    def __init__(self, dimensions: int, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._dimensions = dimensions
        self._records = np.empty(0, _record(dimensions))
        self._ids = np.empty(0, np.int64)
        self._bits: Any = None
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._ids)

    def extend(self, packed: bytes) -> None:
        if not packed:
            return
        with self._lock:
            # A write that a full disk cut short is overwritten by the next one.
            self._file.seek(self._records.nbytes)
            self._file.write(packed)
            self._file.flush()
            added: np.ndarray = np.frombuffer(packed, self._records.dtype)
            self._records = np.asarray(np.memmap(self._file, added.dtype, "r", shape=len(self) + len(added)))
            self._ids = np.concatenate([self._ids, added["id"]])
            if len(self) > SCAN_UP_TO:
                self._extend_bits()

    def vectors(self, ids: np.ndarray) -> np.ndarray:
        """The vectors of those of the ids that are in the index, in the order given."""
        with self._lock:
            rows = np.searchsorted(self._ids, ids)
            inside = rows < len(self)
            rows = rows[inside]
            return _floats(self._records[rows[self._ids[rows] == ids[inside]]])

    def search(self, query: np.ndarray, count: int, allowed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The best ids and their scores, best first. `allowed[id]` says which may be found; ids past its end not."""
        with self._lock:
            records, ids = self._records, self._ids
            mask = np.zeros(len(ids), bool)
            known = np.searchsorted(ids, len(allowed))
            mask[:known] = allowed[ids[:known]]
            length = max(SHORTLIST, 3 * count, len(ids) // ONE_IN)
            if np.count_nonzero(mask) <= max(SCAN_UP_TO, length):
                rows = np.flatnonzero(mask)
            else:
                rows = self._shortlist(query, length, mask)
        scores = np.empty(len(rows), np.float32)
        for first in range(0, len(rows), BLOCK):
            block = records[rows[first : first + BLOCK]]
            # Unlike a matrix product, this starts no threads, and gives equal vectors equal scores.
            scores[first : first + BLOCK] = np.einsum("ij,j->i", block["code"].astype("f4"), query) * block["scale"]
        best = np.argsort(-scores, kind="stable")[:count]
        return ids[rows[best]], scores[best]

    def _extend_bits(self) -> None:
        import faiss

        if self._bits is None:
            # RaBitQ (Gao and Long, 2024) learns nothing but the centre, so it never needs training again.
            self._bits = faiss.IndexRaBitQFastScan(self._dimensions, faiss.METRIC_INNER_PRODUCT)
            self._bits.train(_floats(self._records[:: len(self) // SCAN_UP_TO]))
        for first in range(self._bits.ntotal, len(self), SCAN_UP_TO):
            self._bits.add(_floats(self._records[first : first + SCAN_UP_TO]))

    def _shortlist(self, query: np.ndarray, length: int, mask: np.ndarray) -> np.ndarray:
        import faiss

        selector = None if mask.all() else faiss.IDSelectorBitmap(np.packbits(mask, bitorder="little"))
        _, rows = self._bits.search(query[None], length, params=faiss.SearchParameters(sel=selector))
        return np.sort(rows[rows >= 0])
