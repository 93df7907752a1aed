"""Labels from a plain table, MTips' workbook, Label Studio's JSON or doccano's JSON Lines. Free of Django."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from annotation.criteria import find_criterion, names_listed
from annotation.stats.table import FIELDS as AGREEMENT_FIELDS
from corpus.files import limits
from corpus.files.cells import cell_text, parse_count, parse_id
from corpus.files.columns import REVIEW_FIELDS
from corpus.files.contents import Contents, as_text, load
from corpus.files.documents import is_json, json_values
from corpus.files.headers import Fields, match_columns
from corpus.files.remarks import Remark, Skipped
from corpus.files.tables import read_table
from corpus.files.workbooks import is_workbook
from workspace.errors import Refusal

MOST_LABELS = 500_000

FIELDS: Fields = {
    **{name: [h for h in spellings if not h.startswith("blind_")] for name, spellings in AGREEMENT_FIELDS.items()},
    "sentence": [*AGREEMENT_FIELDS["sentence"], *REVIEW_FIELDS["text"]],
    "likes": REVIEW_FIELDS["likes"],
    "reason": ["reason", "note", "理由", "备注"],
    "standing": ["standing"],
    "at": ["answered_at"],
}
_ASKS_CRITERIA = re.compile("criteri|categor|q2|标准", re.IGNORECASE)
_ASKS_TIP = re.compile("tip|q1|短评", re.IGNORECASE)


class Name(NamedTuple):
    """A label as a file spells it, and the question it answers: "tip", "criteria", or "" if the file does not say."""

    question: str
    spelling: str


class LabelRow(NamedTuple):
    row: int
    song: tuple[str, str, str]  # id, title, singer
    sentence: str
    likes: int | None
    annotator: str | None  # None for a verdict
    names: list[Name]
    reason: str = ""
    at: str = ""


@dataclass(frozen=True)
class LabelFile:
    name: str
    rows: list[LabelRow]
    skipped: list[Skipped]


def read_labels(source: Path | bytes, name: str, encoding: str = "") -> LabelFile:
    """A table with an annotator column holds answers; one without holds verdicts."""
    file = LabelFile(name, [], [])
    for row in _rows(load(source, name), encoding, file.skipped):
        if len(file.rows) == MOST_LABELS:
            raise Refusal("The file has more than %(limit)s rows. Split it.", limit=f"{MOST_LABELS:,}")
        if fault := _fault(row):
            file.skipped.append(Skipped(row.row, fault))
        else:
            file.rows.append(row)
    return file


def _fault(row: LabelRow) -> Remark | None:
    if not row.sentence.strip():
        return Remark("It has no text.")
    if len(row.sentence) > limits.REVIEW_CHARACTERS:
        return Remark("It is longer than %(limit)s characters.", limit=f"{limits.REVIEW_CHARACTERS:,}")
    if max(map(len, row.song)) > limits.NAME_CHARACTERS:
        return Remark(
            "Its song's title, singer or id is longer than %(limit)s characters.", limit=limits.NAME_CHARACTERS
        )
    if not row.names:
        return Remark("Nobody has labelled it.")
    if row.annotator == "":
        return Remark("It names no annotator.")
    return None


def _rows(contents: Contents, encoding: str, skipped: list[Skipped]) -> Iterator[LabelRow]:
    if not is_workbook(contents) and is_json(text := as_text(contents.data, encoding), contents.suffix):
        _, first = next(json_values(text, []), (0, None))
        first = first if isinstance(first, dict) else {}
        if isinstance(first.get("data"), dict) and "annotations" in first:
            return _label_studio(json_values(text, skipped))
        if isinstance(_doccano_labels(first), list) and "annotator" not in first:
            return _doccano(json_values(text, skipped), contents.stem)
    return _table(contents, encoding, skipped)


def _table(contents: Contents, encoding: str, skipped: list[Skipped]) -> Iterator[LabelRow]:
    table = read_table(contents.data, FIELDS, name=contents.stem + contents.suffix, encoding=encoding)
    table.require("sentence", "tip")
    table.allow_list("criteria", find_criterion)
    for number, cells in table.records():
        if cells["standing"] in ("gold", "surplus"):
            skipped.append(Skipped(number, Remark("It is a gold or surplus answer, which does not count.")))
            continue
        tip = cells["tip"].strip()
        criteria = [Name("criteria", name) for name in names_listed(cells["criteria"])]
        annotator = cells["annotator"].strip() if "annotator" in table.columns else None
        row = _row(number, cells, annotator, [Name("tip", tip), *criteria] if tip else [])
        yield row._replace(reason=cells["reason"], at=cells["at"])
    skipped.extend(table.skipped)


def _label_studio(tasks: Iterator[tuple[int, Any]]) -> Iterator[LabelRow]:
    for number, task in tasks:
        cells = _cells(_object(task).get("data"))
        annotations = [done for done in _objects(_object(task).get("annotations")) if not done.get("was_cancelled")]
        for annotation in annotations or [{}]:
            names, reasons = [], []
            for result in _objects(annotation.get("result")):
                value, control = _object(result.get("value")), cell_text(result.get("from_name"))
                question = "criteria" if _ASKS_CRITERIA.search(control) else "tip" if _ASKS_TIP.search(control) else ""
                names += [Name(question, choice) for choice in _texts(value.get("choices"))]
                reasons += _texts(value.get("text")) if result.get("type") == "textarea" else []
            row = _row(number, cells, _author(annotation.get("completed_by")), names)
            yield row._replace(reason="\n".join(reasons), at=cell_text(annotation.get("created_at")))


def _author(user: Any) -> str:
    """Label Studio gives a user as a number, or as an object with an address."""
    number = cell_text(_object(user).get("id", user))
    return cell_text(_object(user).get("email")) or (number and f"Label Studio {number}")


def _doccano(examples: Iterator[tuple[int, Any]], annotator: str) -> Iterator[LabelRow]:
    """doccano exports one file for each annotator, named after them."""
    for number, example in examples:
        names = [Name("", label) for label in _texts(_doccano_labels(_object(example)))]
        yield _row(number, _cells(example), annotator, names)


def _doccano_labels(example: dict[str, Any]) -> Any:
    return example.get("label", example.get("labels"))


def _row(number: int, cells: dict[str, str], annotator: str | None, names: list[Name]) -> LabelRow:
    song = parse_id(cells["song_id"]), cells["song"].strip(), cells["singer"].strip()
    likes = parse_count(cells["likes"])
    return LabelRow(number, song, cells["sentence"], likes and min(likes, limits.LIKES), annotator, names)


def _cells(record: Any) -> dict[str, str]:
    plain = {key: value for key, value in _object(record).items() if not isinstance(value, list | dict)}
    values = list(plain.values())
    found = {name: cell_text(values[column]) for name, column in _columns(tuple(plain)).items()}
    return dict.fromkeys(FIELDS, "") | found


@lru_cache(maxsize=64)
def _columns(keys: tuple[str, ...]) -> dict[str, int]:
    return match_columns(keys, FIELDS)


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _objects(value: Any) -> list[dict[str, Any]]:
    return list(map(_object, value)) if isinstance(value, list) else []


def _texts(value: Any) -> list[str]:
    return [text for item in value if (text := cell_text(item).strip())] if isinstance(value, list) else []
