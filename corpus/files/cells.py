"""One cell: its text, and the count that it may spell."""

import math
import re
import unicodedata
from decimal import Decimal

# PostgreSQL can store neither a NUL nor half an emoji.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")

_UNITS = {"": 1, "k": 10**3, "千": 10**3, "w": 10**4, "万": 10**4, "萬": 10**4, "m": 10**6, "亿": 10**8, "億": 10**8}
_COUNT = re.compile(
    r"(?:点?赞|點?讚)?\(?"
    r"(?:(?P<grouped>[1-9]\d{0,2}(?:[,.' ]\d{3}){1,4})(?:[.,]0{1,2})?"
    rf"|(?P<number>\d{{1,15}}(?:[.,]\d{{1,15}})?(?:e\+?0?\d|e\+?1[0-4])?) ?(?P<unit>[{''.join(_UNITS)}]?))"
    r"\+?\)? ?(?:[个個人次]?(?:点?赞|點?讚)?|likes?|plays?)"
)
# Before a unit, a comma is a decimal mark ("1,2k") unless three digits follow it ("1,234万").
_THOUSANDS = re.compile(rf"^[1-9]\d{{0,2}}(?:,\d{{3}})+(?=(?:\.\d+)? ?[{''.join(_UNITS)}])")
_NO_VALUE = {"", "-", "--", "—", "n/a", "#n/a", "na", "nan", "null", "none", "无", "赞", "点赞"}


def storable(text: str) -> str:
    return _UNSTORABLE.sub("", text)


def cell_text(value: object) -> str:
    """A sheet's or JSON's value as its writer saw it: the title 2129 is "2129", not "2129.0"."""
    if isinstance(value, str):
        return storable(value)
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return "" if math.isnan(value) else str(int(value) if value.is_integer() else value)
    return str(value)


def guard_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run. `unguard_formula` undoes it exactly."""
    return "'" + text if _FORMULA.match(text) else text


def unguard_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def is_blank(text: str) -> bool:
    """Whether a cell meant for a number says that there is none."""
    return text.strip().casefold() in _NO_VALUE


def parse_id(text: str) -> str:
    """A song's id, or "" where an export wrote "NULL" for none. pandas adds ".0" in a column that has gaps."""
    return "" if is_blank(text) else text.strip().removesuffix(".0")


def parse_count(text: str) -> int | None:
    """The whole number in "1234", "1,234", "1.2万" or "10w+"; None for anything else."""
    if text.isdecimal() and len(text) <= 15:
        return int(text)
    plain = unicodedata.normalize("NFKC", text).strip().casefold()
    match = _COUNT.fullmatch(_THOUSANDS.sub(lambda digits: digits[0].replace(",", ""), plain))
    if not match:
        return None
    if match["grouped"]:
        return int(re.sub(r"\D", "", match["grouped"]))
    count = Decimal(match["number"].replace(",", ".")) * _UNITS[match["unit"]]
    return int(count) if count < 10**15 and (match["unit"] or count == int(count)) else None
