"""A file's bytes, unpacked and decoded."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePath

import charset_normalizer

from corpus.files import limits
from corpus.files.cells import storable
from workspace.errors import Refusal

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "gb18030": "GB18030 (GBK)",
    "big5": "Big5",
    "cp932": "Shift-JIS",
    "cp1252": "Windows-1252",
}

_SUFFIXES = {".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".xlsx", ".xlsm", ".xls"}


@dataclass(frozen=True)
class Contents:
    """Unpacked bytes, and the file's name split into what it is called and what kind it says it is."""

    data: bytes
    stem: str
    suffix: str


@dataclass(frozen=True)
class Text:
    data: bytes
    encoding: str

    def open(self) -> io.TextIOWrapper:
        """The text from its start, after any byte-order mark, with every kind of line end as a line feed."""
        stream = io.TextIOWrapper(io.BytesIO(self.data), self.encoding)
        if stream.read(1) != "\ufeff":
            stream.seek(0)
        return stream

    @cached_property
    def lines(self) -> int:
        return max(self.data.count(b"\n"), self.data.count(b"\r"))

    def check_rows(self, rows: Callable[[io.TextIOWrapper], Iterable[object]]) -> None:
        """Refuse too many rows before any is kept. `rows` finds them cheaply, and runs only on a long file."""
        if self.lines > limits.ROWS:
            # The first may be a header; reading the rows holds them to the exact limit.
            limits.check_rows(sum(1 for _ in islice(rows(self.open()), 1, limits.ROWS + 2)))


def filled_lines(lines: Iterable[str]) -> Iterable[str]:
    return filter(str.strip, lines)


def load(source: Path | bytes, name: str = "") -> Contents:
    if isinstance(source, Path):
        name = name or source.name
        source = _read(source)
    limits.check_file_size(len(source))
    data = _gunzip(source) if source.startswith(b"\x1f\x8b") else source
    if not data or data.isspace():
        raise Refusal("The file is empty.")
    path = PurePath(storable(name))
    if path.suffix.lower() == ".gz":
        path = PurePath(path.stem)
    if path.suffix.lower() in _SUFFIXES:
        return Contents(data, path.stem, path.suffix.lower())
    return Contents(data, path.name, "")


def as_text(data: bytes, encoding: str = "") -> Text:
    if not encoding:
        match = charset_normalizer.from_bytes(data, threshold=1.0, cp_isolation=list(ENCODINGS)).best()
        if match is None:
            raise Refusal("The file is damaged, or is not text in a usual encoding. If you know its encoding, name it.")
        return Text(data, match.encoding)
    text = Text(data, encoding)
    try:
        stream = text.open()
        while stream.read(limits.MEGABYTE):
            pass
    except (LookupError, ValueError) as error:
        raise Refusal("The file cannot be read as %(encoding)s.", encoding=encoding) from error
    return text


def _read(path: Path) -> bytes:
    try:
        limits.check_file_size(path.stat().st_size)
        with path.open("rb") as file:
            # A pipe has no size to check beforehand.
            return file.read() if path.is_file() else file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise Refusal("Cannot open %(path)s: %(reason)s.", path=path, reason=error.strerror) from error


def _gunzip(packed: bytes) -> bytes:
    try:
        with gzip.open(io.BytesIO(packed)) as file:
            # Measured before any of it is kept, so that refusing a bomb takes no memory.
            size = file.seek(limits.UNPACKED_BYTES + 1)
            limits.check_unpacked_size(size)
            file.seek(0)
            return file.read(size)
    except (OSError, EOFError, zlib.error) as error:
        raise Refusal("The gzip file is damaged or cut short.") from error
