"""Finding a table's header, and which column it gives to each field."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from corpus.files.cells import parse_count

Fields = Mapping[str, Sequence[str]]
"""Each field that a reader wants, with the headings it goes by, best first. No table is without the first field."""

Row = tuple[int, list[str]]
"""A row's number in the file, and its cells."""

_SEARCHED_ROWS = 30
_BRACKETED = re.compile(r"(?<=.)[(\[【].*")
_TIME = re.compile(
    r"(?=.*\d|刚刚|昨天)(?:[\d\s:.,/+\-TZ年月日号时分秒]|[今昨前]天|刚刚|(?:分钟|小时|天|周|个月)?前|[ap]m|utc|gmt"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}+"
    r"|(?:minute|hour|day|week|year)s?|ago)++",
    re.IGNORECASE,
)
# In "user.name" or "beReplied.content" the last part is about somebody else.
_ELSEWHERE = re.compile("user|author|member|repl|refer|parent|quote|banner", re.IGNORECASE)


class Header(NamedTuple):
    """`place` counts the sampled rows above it; `known` counts the fields that it names."""

    place: int
    names: list[str]
    known: int


@lru_cache(maxsize=4096)
def folded(heading: str) -> str:
    """A heading without case, width, spaces, punctuation or a remark in brackets."""
    plain = _BRACKETED.sub("", unicodedata.normalize("NFKC", heading[:100]).strip())
    return "".join(filter(str.isalnum, plain.casefold()))


def match_columns(names: Sequence[str], fields: Fields) -> dict[str, int]:
    """The column of each field that has one. "data.text" stands for "text" if no column is called just that."""
    whole = [folded(name) for name in names]
    tails = [folded(name.rpartition(".")[2]) if not _ELSEWHERE.search(name) else "" for name in names]
    columns: dict[str, int] = {}
    for spellings in (whole, tails):
        for field, headings in fields.items():
            found = (spellings.index(heading) for heading in map(folded, headings) if heading and heading in spellings)
            column = next((column for column in found if column not in columns.values()), None)
            if column is not None:
                columns.setdefault(field, column)
    return columns


def is_figure(cell: str) -> bool:
    """Whether a cell is a number or a time, and so neither a heading nor a name."""
    cell = cell.strip()
    return len(cell) < 40 and (bool(_TIME.fullmatch(cell)) or parse_count(cell) is not None)


def width(cells: Sequence[str]) -> int:
    """The number of cells up to the last that holds something."""
    return next((count for count in range(len(cells), 0, -1) if cells[count - 1].strip()), 0)


def commonest(numbers: Iterable[int]) -> int:
    counts = Counter(numbers)
    return max(counts, key=lambda number: (counts[number], number), default=0)


def filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def named_header(sample: Sequence[Row], fields: Fields) -> Header | None:
    """The row near the top that names the most fields. Rows above it are a title."""
    rows = [cells for _, cells in sample[:_SEARCHED_ROWS]]
    usual_width = commonest(map(width, rows))
    best = None
    for place, cells in enumerate(rows):
        names = _unglued(cells, usual_width)
        known = len(match_columns(names, fields))
        # One name alone may be a review that says "评论": believe it only where a header would stand.
        under_data = sum(filled(row) >= filled(names) for row in rows[:place]) > (2 if usual_width == 1 else 0)
        if known == 1 and (under_data or any(map(is_figure, names))):
            continue
        if known > (best.known if best else 0):
            best = Header(place, [name.strip() for name in names], known)
    return best


def title_rows(sample: Sequence[Row]) -> int:
    """How many rows at the top are too bare to belong to a table without a known header."""
    usual = commonest(filled(cells) for _, cells in sample)
    return next(
        place for place, (_, cells) in enumerate(sample) if filled(cells) * 2 > usual or len(cells) == usual == 2
    )


def looks_like_header(sample: Sequence[Row]) -> bool:
    """Whether the first row has words, and only words, above a column of figures."""
    first, *rest = (cells for _, cells in sample[:_SEARCHED_ROWS])
    if not rest or any(map(is_figure, first)):
        return False
    return any(
        heading.strip() and all(is_figure(cell) for cell in column if cell) and any(column)
        for heading, *column in zip(first, *rest, strict=False)
    )


def _unglued(cells: list[str], usual_width: int) -> list[str]:
    """Part headings that were quoted as one, such as "nick,comment", if the header then fits its rows."""
    parted = [part for cell in cells[: width(cells)] for part in cell.split(",")]
    return parted if width(cells) < usual_width == len(parted) else cells
