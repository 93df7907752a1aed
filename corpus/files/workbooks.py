"""Rows from Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from corpus.files import limits
from corpus.files.cells import cell_text
from corpus.files.contents import Contents
from corpus.files.headers import Row
from workspace.errors import Refusal

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]{1,7})(\d{1,12})["'][^<>/]*>""")


def is_workbook(contents: Contents) -> bool:
    return contents.data.startswith((_ZIP, _XLS)) or contents.suffix in (".xlsx", ".xlsm")


def sheets(data: bytes) -> dict[str, Iterator[Row]]:
    """The rows that hold something, for each visible sheet."""
    try:
        if not data.startswith(_XLS):
            _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            sheet.name: _rows(book.get_sheet_by_name(sheet.name, load_merged_cells=True))
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError) as error:
        raise Refusal("The file is not an Excel workbook, is damaged or has a password.") from error


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is None:
        return
    left = sheet.start[1]
    # A song's title is often merged down beside its reviews, and only the top cell holds it.
    merges: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        if bottom > top and 0 <= column - left < sheet.width:
            merges.setdefault(top, []).append((column - left, bottom))
    merged: dict[int, tuple[str, int]] = {}
    for index, values in enumerate(sheet.iter_rows()):
        cells = list(map(cell_text, values))
        for column, bottom in merges.get(index, ()):
            merged[column] = cells[column], bottom
        if "".join(cells).strip():
            for column, (text, bottom) in merged.items():
                if index <= bottom:
                    cells[column] = text
            yield index + 1, cells


def _check_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_unpacked_size(sum(member.file_size for member in archive.infolist()))
        if "xl/workbook.xml" not in archive.namelist():
            raise Refusal("This is an archive, not an Excel workbook. Unpack it first.")
        cells = 0
        for name in archive.namelist():
            if name.startswith("xl/") and name != "xl/sharedStrings.xml":
                with archive.open(name) as member:
                    cells += _area(member)
                limits.check_cells(cells)


def _area(sheet: IO[bytes]) -> int:
    """Rows times columns up to the farthest cell. calamine allocates them all, however few are filled."""
    rows = columns = 0
    tail = b""
    while block := sheet.read(limits.MEGABYTE):
        if found := _FILLED_CELL.findall(tail + block):
            letters, numbers = zip(*found, strict=True)
            rows = max(rows, *map(int, set(numbers)))
            columns = max(columns, *map(_column_number, set(letters)))
            limits.check_rows(rows)
            limits.check_columns(columns)
        tail = block[-200:]
    return rows * columns


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))
