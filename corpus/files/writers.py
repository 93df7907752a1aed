"""Tables out, a block at a time. Whatever is written here reads back through `read_table`."""

import csv
import io
import json
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from corpus.files.cells import guard_formula

Rows = Iterable[Sequence[object]]

_BLOCK_ROWS = 1000
_SHEET_ROWS = 1_048_575  # Excel's limit, less the header
_ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)


def _blocks(rows: Rows) -> Iterator[list[Sequence[object]]]:
    remaining = iter(rows)
    while block := list(islice(remaining, _BLOCK_ROWS)):
        yield block


def _flat(value: object) -> object:
    """A value as one cell: a list is joined by semicolons, and a time is written out."""
    if value is None or isinstance(value, str | int | float):
        return value
    return ";".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def write_csv(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    """UTF-8 with a byte-order mark, without which Excel garbles Chinese."""

    def lines(block: Rows) -> str:
        buffer = io.StringIO()
        csv.writer(buffer).writerows(
            [guard_formula(cell) if isinstance(cell, str) else cell for cell in map(_flat, row)] for row in block
        )
        return buffer.getvalue()

    yield lines([header]).encode("utf-8-sig")
    for block in _blocks(rows):
        yield lines(block).encode()


def write_jsonl(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    for block in _blocks(rows):
        yield "".join(_ENCODER.encode(dict(zip(header, row, strict=True))) + "\n" for row in block).encode()


def write_xlsx(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    """A workbook is a zip that is complete only at its end, so it is built on disk, in constant memory."""
    import xlsxwriter

    with tempfile.TemporaryFile() as file:
        with xlsxwriter.Workbook(file, {"constant_memory": True, "nan_inf_to_errors": True}) as book:

            def new_sheet() -> "xlsxwriter.worksheet.Worksheet":
                sheet = book.add_worksheet()
                sheet.freeze_panes(1, 0)
                sheet.write_row(0, 0, header, book.add_format({"bold": True}))
                return sheet

            sheet = new_sheet()
            for count, row in enumerate(rows):
                if count and count % _SHEET_ROWS == 0:
                    sheet = new_sheet()
                for column, cell in enumerate(map(_flat, row)):
                    # `write` would make a formula of "=1+1" and a link of a URL.
                    write = sheet.write_string if isinstance(cell, str) else sheet.write
                    if cell is not None and cell != "":
                        write(count % _SHEET_ROWS + 1, column, cell)
        file.seek(0)
        while block := file.read(2**16):
            yield block


class _Pipe(io.RawIOBase):
    """Holds what is written until it is taken. It cannot seek, which makes `zipfile` write front to back."""

    def __init__(self) -> None:
        self.blocks: list[bytes] = []

    def write(self, data: Any) -> int:
        self.blocks.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        taken, self.blocks = self.blocks, []
        return b"".join(taken)


def write_zip(files: Mapping[str, Iterable[bytes]]) -> Iterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, blocks in files.items():
            with archive.open(name, "w") as member:
                for block in blocks:
                    member.write(block)
                    yield pipe.take()
    yield pipe.take()


class Format(NamedTuple):
    write: Callable[[Sequence[str], Rows], Iterator[bytes]]
    content_type: str


FORMATS = {
    "csv": Format(write_csv, "text/csv; charset=utf-8"),
    "xlsx": Format(write_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "jsonl": Format(write_jsonl, "application/jsonl; charset=utf-8"),
}
