"""Values from JSON and JSON Lines, and the records inside them."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from corpus.files import limits
from corpus.files.cells import cell_text, storable
from corpus.files.contents import Text, filled_lines
from corpus.files.headers import Row
from corpus.files.remarks import Remark, Skipped
from workspace.errors import Refusal

Record = dict[str, Any]

# "[大哭]" opens many a review, so a bracket alone does not make JSON.
_OPENING = re.compile(r'\s*(\{\s*"|\[\s*["{])')
_LIST_OF_ROWS = re.compile(r'\s*\[\s*\[\s*["\d]')
_SPACE = re.compile(r"\s*")
_SPACE_OR_COMMA = re.compile(r"\s*,?\s*")
_QUOTED = re.compile("replied|quote|parent", re.IGNORECASE)
_NESTED = frozenset((dict, list))
_DECODER = json.JSONDecoder(strict=False)  # scripts leave raw tabs and line breaks inside strings
_BROKEN_LINE = Remark("It is not valid JSON.")


def is_json(text: Text, suffix: str) -> bool:
    return suffix in (".json", ".jsonl", ".ndjson") or bool(_OPENING.match(text.open().read(1000)))


def json_values(text: Text, skipped: list[Skipped]) -> Iterator[tuple[int, Any]]:
    """Each line of JSON Lines, or each item of a JSON list, or a lone JSON object; numbered."""
    try:
        for number, value in _lines(text, skipped) if _is_json_lines(text) else enumerate(_items(text), 1):
            check_depth(value)
            yield number, value
    except RecursionError:
        raise too_deep() from None
    except json.JSONDecodeError as error:
        raise Refusal(
            "The JSON is broken at line %(line)s, column %(column)s.", line=error.lineno, column=error.colno
        ) from error
    except ValueError as error:
        raise Refusal("The JSON holds a number that is too long to read.") from error


def json_rows(text: Text, is_key: Callable[[str], bool], header: list[str], skipped: list[Skipped]) -> Iterator[Row]:
    """Records as rows. `header` grows as new keys turn up; `is_key` knows the key that makes an object a record."""
    known: set[str] = set()
    last = 0
    for number, value in json_values(text, skipped):
        for record in _records(value, is_key):
            if not known.issuperset(record):
                header.extend(key for key in record if key not in known)
                known.update(record)
                limits.check_columns(len(header))
            last = max(number, last + 1)
            cells = [cell_text(record.get(key)) for key in header]
            if any(cells):
                yield last, cells


def is_list_of_rows(text: Text) -> bool:
    return bool(_LIST_OF_ROWS.match(text.open().read(1000)))


def listed_rows(text: Text) -> Iterator[Row]:
    """The rows of a table written as a list of lists."""
    for number, row in json_values(text, []):
        cells = [cell_text(_joined(cell)) for cell in (row if isinstance(row, list) else [row])]
        if "".join(cells).strip():
            yield number, cells


def _is_json_lines(text: Text) -> bool:
    """Whether one of the first lines is an object or a string, whole and unindented, and has company."""
    stream = text.open()
    lines = list(islice(filled_lines(iter(lambda: stream.readline(limits.LINE_CHARACTERS), "")), 3))
    if len(lines) < 2 or lines[0].strip() == "{" or lines[0].lstrip().startswith("["):
        return False
    whole = [line.strip() for line in lines]
    return any(line[0] + line[-1] in ("{}", '""') for line in whole[:2]) and not whole[0].endswith(("[", ",", ":"))


def _lines(text: Text, skipped: list[Skipped]) -> Iterator[tuple[int, Any]]:
    limits.check_lines(text.lines)
    text.check_rows(filled_lines)
    for number, line in enumerate(text.open(), 1):
        if len(line) > limits.MEGABYTE:
            _check_values(line)
        try:
            yield number, _DECODER.decode(line)
        except ValueError:
            if line.strip():
                skipped.append(Skipped(number, _BROKEN_LINE))


def _items(text: Text) -> Iterator[Any]:
    """The values of a document, or of several in a row. A list is read an item at a time, to spare memory."""
    document = text.open().read()
    _check_values(document)

    def after(gap: re.Pattern[str], place: int) -> int:
        match = gap.match(document, place)
        return match.end() if match else place

    place = after(_SPACE, 0)
    while place < len(document):
        if document[place] == "[":
            place = after(_SPACE, place + 1)
            while not document.startswith("]", place):
                value, place = _DECODER.raw_decode(document, place)
                yield value
                place = after(_SPACE_OR_COMMA, place)
            place += 1
        elif document[place] == "{":
            value, place = _DECODER.raw_decode(document, place)
            yield value
        else:
            raise json.JSONDecodeError("Expecting an object or a list", document, place)
        place = after(_SPACE_OR_COMMA, place)


def _check_values(document: str) -> None:
    """Estimate what parsing would build. A list or an object takes the memory of about three plain values."""
    limits.check_cells(document.count(",") + 3 * (document.count("{") + document.count("[")))


def check_depth(value: Any) -> None:
    level = [value] if type(value) in _NESTED else []
    for _ in range(limits.JSON_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) in _NESTED
        ]
        if not level:
            return
    raise too_deep()


def too_deep() -> Refusal:
    return Refusal("The JSON is nested more than %(limit)s levels deep.", limit=limits.JSON_DEPTH)


def _records(value: Any, is_key: Callable[[str], bool]) -> Iterator[Record]:
    """The records in a value, wherever an API's reply wraps them. What a record quotes is no record."""
    if isinstance(value, list):
        for item in value:
            yield from _records(item, is_key)
    elif not isinstance(value, dict):
        yield {"text": value}
    elif _NESTED.isdisjoint(map(type, value.values())):
        yield value
    elif by_column := _transposed(value, is_key):
        yield from by_column
    elif len(value) > 1 and all(isinstance(item, dict) and any(map(is_key, item)) for item in value.values()):
        yield from _records(list(value.values()), is_key)  # keyed by their ids
    else:
        flat = dict(_flattened(value))
        lists = _record_lists(flat, is_key)
        plain = {key: _joined(item) for key, item in flat.items() if key not in lists}
        if not lists:
            yield plain
        # What stands beside a list of records describes the song that they belong to.
        song = {f"song.{key}": item for key, item in plain.items() if not is_key(key.rpartition(".")[2])}
        for key in lists:
            for record in _records(flat[key], is_key):
                yield record | {key: item for key, item in song.items() if key not in record}


def _record_lists(flat: Record, is_key: Callable[[str], bool]) -> list[str]:
    """The keys under which an object lists records; none if it is a record itself."""
    if any(is_key(key) and isinstance(item, str) for key, item in flat.items()):
        return []
    lists = {key: item for key, item in flat.items() if isinstance(item, list) and item and not _QUOTED.search(key)}
    of_objects = [key for key, item in lists.items() if isinstance(item[0], dict)]
    named = [key for key, item in lists.items() if is_key(key.rpartition(".")[2]) or _holds_key(item[0], is_key)]
    return named or of_objects


def _holds_key(value: Any, is_key: Callable[[str], bool]) -> bool:
    if isinstance(value, list):
        return bool(value) and _holds_key(value[0], is_key)
    return isinstance(value, dict) and any(is_key(key) or _holds_key(item, is_key) for key, item in value.items())


def _transposed(value: Record, is_key: Callable[[str], bool]) -> list[Record]:
    """The records of an object that holds a table column by column, as pandas writes it."""
    if not any(map(is_key, value)):
        return []
    columns = [
        list(column.values()) if isinstance(column, dict) and all(map(str.isdigit, column)) else column
        for column in value.values()
    ]
    if not all(
        isinstance(column, list) and len(column) == len(columns[0]) and _NESTED.isdisjoint(map(type, column))
        for column in columns
    ):
        return []
    return [dict(zip(value, cells, strict=True)) for cells in zip(*columns, strict=True)]


def _flattened(value: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, item in value.items():
        if isinstance(item, dict):
            yield from _flattened(item, f"{prefix}{key}.")
        else:
            yield prefix + storable(key), item


def _joined(item: Any) -> Any:
    """A list of plain values as one cell; a list of objects has no place in a row."""
    if isinstance(item, list):
        return ";".join(cell_text(part) for part in item if type(part) not in _NESTED)
    return item
