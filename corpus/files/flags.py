"""The command-line flags of every command that reads reviews."""

from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Mapping
from typing import Any

from corpus.files.columns import REVIEW_FIELDS, UNREAD
from corpus.files.reviews import Choices


def add_reading_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reading the file", f"A COLUMN is a heading, a number counted from 1, or '{UNREAD}' to leave it unread."
    )
    group.add_argument("--as-sentences", action="store_true", help="take each row as one ready sentence, unchanged")
    group.add_argument("--song", default="", help="title for rows that name no song (default: the file's name)")
    group.add_argument("--singer", default="", help="singer for rows that name none")
    group.add_argument("--encoding", default="", help="such as gb18030 or big5 (default: detected)")
    group.add_argument("--header", action=BooleanOptionalAction, help="whether the table has a header row")
    for field in REVIEW_FIELDS:
        group.add_argument(f"--{field.replace('_', '-')}-column", metavar="COLUMN")


def choices_from(options: Mapping[str, Any]) -> Choices:
    """Choices from the flags above, or from a form whose fields have the same names."""
    return Choices(
        encoding=options.get("encoding") or "",
        columns={field: options[f"{field}_column"] for field in REVIEW_FIELDS if options.get(f"{field}_column")},
        header=options.get("header"),
        song=options.get("song") or "",
        singer=options.get("singer") or "",
        as_sentences=bool(options.get("as_sentences")),
    )
