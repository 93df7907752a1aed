"""A plain table of answers, read for the `agreement` command."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from annotation.criteria import find_criterion, parse_criteria, parse_tip
from annotation.stats.ratings import Ratings, answer_code
from corpus.files.cells import parse_id
from corpus.files.columns import SONG_FIELDS, headings
from corpus.files.headers import Fields
from corpus.files.tables import read_table
from workspace.errors import Refusal

# Tipsmith's own export has more columns. Reading them makes the command agree with the page, whatever was revised.
FIELDS: Fields = {
    "sentence": headings("sentence, text, candidate tip, 句子, 文本"),
    "annotator": headings("annotator, rater, 标注员, 标注者, 标注人"),
    "tip": headings("blind_tip, tip, is_tip, label, 是否短评, 短评"),
    "criteria": headings("blind_criteria, criteria, criterion, category, 标准, 类别"),
    "item": ["item_id"],
    "drawn": ["drawn"],
    **SONG_FIELDS,
}
_SKIPS = {"", "skip", "skipped", "跳过"}


@dataclass(frozen=True)
class AnswerTable:
    """`repeats` counts rows that replaced the same person's earlier answer to the same item."""

    ratings: Ratings
    names: list[str]
    repeats: int


def read_answers(source: Path | bytes, *, encoding: str = "", all_items: bool = False) -> AnswerTable:
    """An item is a song and a sentence. A row with no `tip` is a skip. Any row that cannot be read refuses the file."""
    table = read_table(source, FIELDS, encoding=encoding)
    table.require("sentence", "annotator")
    if "tip" not in table.columns:
        raise Refusal("The file needs a header with these columns: %(names)s.", names="tip")
    table.allow_list("criteria", find_criterion)
    items: dict[tuple[str, ...], int] = {}
    names: dict[str, int] = {}
    codes: dict[tuple[int, int], int] = {}
    rows = 0
    for number, record in table.records():
        cells = {name: cell.strip() for name, cell in record.items()}
        if cells["tip"].casefold() in _SKIPS or (cells["drawn"] == "least_sure" and not all_items):
            continue
        if not cells["sentence"] or not cells["annotator"]:
            raise Refusal("Row %(row)s has no sentence or no annotator.", row=number)
        try:
            is_tip = parse_tip(cells["tip"])
            code = answer_code(is_tip, parse_criteria(cells["criteria"]) if is_tip else 0)
        except Refusal as refusal:
            raise Refusal("Row %(row)s: %(reason)s", row=number, reason=refusal) from None
        song = (song_id,) if (song_id := parse_id(cells["song_id"])) else (cells["song"], cells["singer"])
        key = (cells["item"], *song, cells["sentence"])
        codes[items.setdefault(key, len(items)), names.setdefault(cells["annotator"], len(names))] = code
        rows += 1
    if table.skipped:
        raise Refusal("Row %(row)s: %(reason)s", row=table.skipped[0].row, reason=table.skipped[0].reason)
    item, annotator = np.array(list(codes), int).reshape(-1, 2).T
    ratings = Ratings(item, annotator, np.array(list(codes.values()), int), len(items), len(names))
    return AnswerTable(ratings, list(names), rows - len(codes))
