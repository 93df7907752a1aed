"""Rows from CSV, its kin with other separators, and plain text."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from corpus.files import limits
from corpus.files.cells import storable, unguard_formula
from corpus.files.contents import Text, filled_lines
from corpus.files.headers import Fields, Row, commonest, is_figure, named_header
from corpus.files.remarks import Remark, Skipped
from workspace.errors import Refusal

_SEPARATORS = ",\t;|"
_ONE_COLUMN = "\0"  # `storable` removes it, so it separates nothing
_SNIFFED_ROWS = 50

csv.field_size_limit(limits.LINE_CHARACTERS)


def delimited_rows(text: Text, suffix: str, fields: Fields, skipped: list[Skipped]) -> Iterator[Row]:
    """The rows that hold something. Text that is not clearly a table has one cell a line."""
    plain = suffix not in (".csv", ".tsv")
    limits.check_lines(text.lines)
    separator = _separator(text, fields, plain)
    if plain and separator == _ONE_COLUMN:
        text.check_rows(filled_lines)
        return ((number, [line.removesuffix("\n")]) for number, line in enumerate(_Lines(text), 1) if line.strip())
    with suppress(csv.Error):  # reading the rows says what is wrong, and where
        text.check_rows(lambda lines: filter(None, csv.reader(lines, delimiter=separator)))
    return _rows(text, separator, skipped)


class _Lines:
    """A text's lines, remembering the last one and whether it was the end."""

    def __init__(self, text: Text) -> None:
        self.stream = text.open()
        self.last = ""

    def __iter__(self) -> Iterator[str]:
        while line := self.stream.readline(limits.LINE_CHARACTERS):
            if len(line) == limits.LINE_CHARACTERS:
                raise Refusal("A line is longer than %(limit)s characters.", limit=f"{limits.LINE_CHARACTERS:,}")
            self.last = storable(line)
            yield self.last
        self.last = ""


def _rows(text: Text, separator: str, skipped: list[Skipped]) -> Iterator[Row]:
    lines = _Lines(text)
    first = text.open().readline(10_000)
    padded = 0 < first.count(separator) == first.count(separator + " ")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=True)
    while True:
        number = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if not lines.last:
                raise Refusal("A quote opened in line %(line)s is never closed.", line=number) from error
            if reader.line_num > number:
                skipped.append(
                    Skipped(number, Remark("Its quotes do not pair, up to line %(line)s.", line=reader.line_num))
                )
                continue
            # A review that opens with a quotation, saved by a script that does not escape quotes.
            cells = lines.last.removesuffix("\n").split(separator)
        joined = "".join(cells)
        if joined.strip():
            yield number, [unguard_formula(cell) for cell in cells] if "'" in joined else cells


def _separator(text: Text, fields: Fields, plain: bool) -> str:
    """The separator that reveals a header, or else the one that gives the rows an even width."""
    samples = {separator: _sample(text, separator) for separator in _SEPARATORS + "，"}
    headers = {separator: named_header(sample, fields) for separator, sample in samples.items()}
    known = {separator: header.known for separator, header in headers.items() if header and len(header.names) > 1}
    evenness = {separator: _evenness(sample) for separator, sample in samples.items()}
    if known:
        best = max(known, key=lambda separator: (known[separator], evenness[separator]))
        if not plain or known[best] > 1 or evenness[best][0] > 0.8:
            return best
    if any(header and len(header.names) == 1 for header in headers.values()):
        return _ONE_COLUMN
    # Sentences hold commas, so without a header only tabs make a table of plain text.
    best = max("\t" if plain else _SEPARATORS, key=evenness.__getitem__)
    is_table = evenness[best][0] > (0.8 if plain else 0.6) and not (best == "," and _are_sentences(text, samples[best]))
    return best if is_table else _ONE_COLUMN


def _are_sentences(text: Text, sample: list[Row]) -> bool:
    """Whether the commas are punctuation: a space follows each, and no part is a number or a time."""
    opening = text.open().read(1000)
    return opening.count(", ") > 0.8 * opening.count(",") and not any(any(map(is_figure, row)) for _, row in sample[:2])


def _sample(text: Text, separator: str) -> list[Row]:
    sample: list[Row] = []
    with suppress(Refusal):  # with the wrong separator, quotes seem never to close
        for number, cells in islice(_rows(text, separator, []), _SNIFFED_ROWS):
            sample.append((number, cells[: limits.COLUMNS + 1]))
    return sample


def _evenness(sample: list[Row]) -> tuple[float, int]:
    """The share of rows that have the usual number of cells, and that number; no share for a single column."""
    widths = [len(cells) for _, cells in sample]
    usual = commonest(widths)
    return (round(widths.count(usual) / len(widths), 1) if usual > 1 else 0.0), usual
