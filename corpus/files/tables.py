"""Any file as a table: the one way in for reviews, songs' details and labels."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from corpus.files import limits
from corpus.files.cells import storable
from corpus.files.contents import Contents, as_text, load
from corpus.files.delimited import delimited_rows
from corpus.files.documents import is_json, is_list_of_rows, json_rows, listed_rows
from corpus.files.headers import (
    Fields,
    Row,
    commonest,
    folded,
    looks_like_header,
    match_columns,
    named_header,
    title_rows,
    width,
)
from corpus.files.remarks import Remark, Skipped
from corpus.files.workbooks import is_workbook, sheets
from workspace.errors import Refusal

_SAMPLED_ROWS = 1000
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f]")
_DOCUMENTS = ("%pdf-", "<!doctype", "<html", "<?xml", "{\\rtf")
_TOO_WIDE = Remark("It has more cells than the table has columns; a separator inside a cell needs quotes.")


@dataclass
class Table:
    """A file's rows, to be read once. Every cell is text. `skipped` fills as they are read."""

    fields: Fields
    name: str
    encoding: str
    header: list[str] = field(default_factory=list)  # empty if the file has none
    columns: dict[str, int] = field(default_factory=dict)
    width: int = 0
    sample: list[Row] = field(default_factory=list)
    rest: Iterator[Row] = field(default_factory=lambda: iter(()))
    notes: list[Remark] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    is_listed: Callable[[str], object] | None = None  # see `allow_list`

    def label(self, column: int) -> str:
        """What to call a column in a message: its heading, or its number."""
        return storable(self.header[column] if column < len(self.header) else "")[:60] or str(column + 1)

    def require(self, *wanted: str) -> None:
        if missing := [self.fields[name][0] for name in wanted if name not in self.columns]:
            raise Refusal("The file needs a header with these columns: %(names)s.", names=", ".join(missing))

    def allow_list(self, name: str, is_listed: Callable[[str], object]) -> None:
        """If this field is the last column, let it run on into further cells: a list typed without its quotes."""
        if self.columns.get(name) == len(self.header) - 1:
            self.is_listed = is_listed

    def records(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's number, and its cell for every field; "" where there is none."""
        for number, cells in self.rows():
            yield number, dict.fromkeys(self.fields, "") | {name: cells[at] for name, at in self.columns.items()}

    def rows(self) -> Iterator[Row]:
        """Each row's number and cells, padded to the table's width. A repeated header is no row."""
        names = len(self.header)
        headings = [folded(name) for name in self.header]
        last = width(self.header) - 1
        for count, (number, cells) in enumerate(chain(self.sample, self.rest), 1):
            if count > limits.ROWS:
                limits.check_rows(count)
            if len(self.header) > names:
                self._match_late_keys(names)
                names = len(self.header)
            if self.is_listed and len(cells) > names and all(map(self.is_listed, filter(None, cells[names - 1 :]))):
                cells = [*cells[: names - 1], ",".join(cells[names - 1 :])]
            if len(cells) < self.width:
                cells = cells + [""] * (self.width - len(cells))
            elif len(cells) > self.width and width(cells) > self.width:
                self.skipped.append(Skipped(number, _TOO_WIDE))
                continue
            if last >= 0 and self._repeats_header(cells, headings, last):
                continue
            yield number, cells

    def _repeats_header(self, cells: list[str], headings: list[str], last: int) -> bool:
        # The first test is cheap and nearly always settles it. A header that had to be unglued ends a cell early.
        ending = cells[last] or cells[last - 1]
        if ending.strip().casefold() != self.header[last].casefold():
            return False
        return "".join(map(folded, cells)) == "".join(headings)

    def _match_late_keys(self, known: int) -> None:
        """JSON may leave a key out of every sampled record and use it later."""
        self.width = len(self.header)
        for name, column in match_columns(self.header, self.fields).items():
            if column >= known:
                self.columns.setdefault(name, column)


def read_table(
    source: Path | bytes, fields: Fields, *, name: str = "", encoding: str = "", header: bool | None = None
) -> Table:
    """Open a file as a table and find `fields` in its header. `header` says whether there is one, if the user knows."""
    contents = load(source, name)
    if is_workbook(contents):
        table = _workbook_table(contents, fields, header)
    else:
        table = _text_table(contents, fields, encoding, header)
    table.width = max(len(table.header), commonest(len(cells) for _, cells in table.sample))
    limits.check_columns(table.width)
    table.columns = match_columns(table.header, fields)
    if not table.sample and table.skipped:
        row, reason = table.skipped[0]
        raise Refusal("No row can be read. Row %(row)s: %(reason)s", row=row, reason=reason)
    if not table.sample:
        raise Refusal("The file has no rows.")
    return table


def _text_table(contents: Contents, fields: Fields, encoding: str, header: bool | None) -> Table:
    text = as_text(contents.data, encoding)
    opening = text.open().read(4096)
    if len(_CONTROLS.findall(opening)) > 3 + len(opening) / 20 or opening.lower().startswith(_DOCUMENTS):
        raise Refusal("The file is not a table or text. Use CSV, xlsx, JSON, JSON Lines or plain text.")
    table = Table(fields, contents.stem, text.encoding)
    if is_list_of_rows(text):
        _take_rows(table, listed_rows(text), header)
    elif is_json(text, contents.suffix):
        keys = {folded(heading) for heading in next(iter(fields.values()))}
        table.rest = json_rows(text, lambda key: folded(key) in keys, table.header, table.skipped)
        table.sample = list(islice(table.rest, _SAMPLED_ROWS))
    else:
        _take_rows(table, delimited_rows(text, contents.suffix, fields, table.skipped), header)
    return table


def _workbook_table(contents: Contents, fields: Fields, header: bool | None) -> Table:
    """The sheet that looks most like the table wanted, followed by every other sheet laid out like it."""
    tables = {}
    for name, rows in sheets(contents.data).items():
        table = Table(fields, contents.stem, "xlsx")
        _take_rows(table, rows, header)
        if table.sample:
            tables[name] = table
    if not tables:
        raise Refusal("The file has no rows.")

    def promise(table: Table) -> tuple[bool, int, int]:
        columns = match_columns(table.header, fields)
        return next(iter(fields)) in columns, len(columns), len(table.sample)

    def layout(table: Table) -> list[str] | int:
        return list(map(folded, table.header)) or len(table.sample[0][1])

    best = max(tables.values(), key=promise)
    first, *alike = (table for table in tables.values() if layout(table) == layout(best))
    first.rest = chain(first.rest, *(chain(table.sample, table.rest) for table in alike))
    if unread := [name for name, table in tables.items() if layout(table) != layout(best)]:
        first.notes.append(Remark("Sheets with other columns were not read: %(names)s.", names=", ".join(unread)))
    return first


def _take_rows(table: Table, rows: Iterator[Row], header: bool | None) -> None:
    """Part the first rows into a title, a header and a sample of the rest."""
    sample = []
    for number, cells in islice(rows, _SAMPLED_ROWS):
        limits.check_columns(width(cells))
        sample.append((number, cells[: limits.COLUMNS]))
    if not sample:
        return
    named = None if header is False else named_header(sample, table.fields)
    top = named.place if named else title_rows(sample)
    if top:
        table.notes.append(Remark("The rows above row %(row)s were taken for a title.", row=sample[top][0]))
    if named:
        table.header = named.names
    elif header or (header is None and looks_like_header(sample[top:])):
        table.header = [cell.strip() for cell in sample[top][1]]
    table.sample, table.rest = sample[top + bool(table.header) :], rows
