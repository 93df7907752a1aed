"""How large a file may be. Each limit is above real use: a million reviews fit in every format."""

from workspace.errors import Refusal

MEGABYTE = 2**20
FILE_BYTES = 512 * MEGABYTE
UNPACKED_BYTES = 512 * MEGABYTE
ROWS = 2_000_000
LINES = 10_000_000  # rows may be empty or span lines
COLUMNS = 500
CELLS = 20_000_000  # in a sheet or a JSON document, which are held in memory whole
LINE_CHARACTERS = 10_000_000
REVIEW_CHARACTERS = 5_000
NAME_CHARACTERS = 200
LIKES = 2**31 - 1
JSON_DEPTH = 32


def check_file_size(size: int) -> None:
    if size > FILE_BYTES:
        raise Refusal("The file is larger than %(limit)s MB. Split it.", limit=FILE_BYTES // MEGABYTE)


def check_unpacked_size(size: int) -> None:
    if size > UNPACKED_BYTES:
        raise Refusal("The file unpacks to more than %(limit)s MB. Split it.", limit=UNPACKED_BYTES // MEGABYTE)


def check_rows(count: int) -> None:
    if count > ROWS:
        raise Refusal("The file has more than %(limit)s rows. Split it.", limit=f"{ROWS:,}")


def check_lines(count: int) -> None:
    if count > LINES:
        raise Refusal("The file has more than %(limit)s lines. Split it.", limit=f"{LINES:,}")


def check_columns(count: int) -> None:
    if count > COLUMNS:
        raise Refusal("The file has more than %(limit)s columns. Remove those you do not need.", limit=COLUMNS)


def check_cells(count: int) -> None:
    if count > CELLS:
        raise Refusal("The file has more than %(limit)s cells. Save it as CSV or JSON Lines.", limit=f"{CELLS:,}")
