"""The paper's form: is the sentence a tip (Q1), and by which of eight criteria (Q2)?

A set of criteria is stored as a *mask*: bit 0 is criterion 1, bit 7 is criterion 8.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from workspace.errors import Refusal


@dataclass(frozen=True)
class Criterion:
    """One row of the paper's Table 2. The number is also its key on the form."""

    number: int
    aspect: Literal["content", "style"]
    name: str
    chinese_name: str
    mtips_category: str

    @property
    def bit(self) -> int:
        return 1 << (self.number - 1)

    def name_in(self, language: str | None) -> str:
        return self.chinese_name if language and language.startswith("zh") else self.name


CRITERIA = (
    Criterion(1, "content", "Singer or lyricist", "歌手或词作者", "歌手ci作者相关"),
    Criterion(2, "content", "Lyrics or song title", "歌词或歌名", "歌词歌名相关"),
    Criterion(3, "content", "Songwriting", "曲风与创作", "曲风曲调创作有感"),
    Criterion(4, "content", "Background knowledge", "背景知识", "关联内容延伸"),
    Criterion(5, "style", "Sensory conception", "感官意境", "感官意境"),
    Criterion(6, "style", "Scene conception", "场景意境", "个人场景意境"),
    Criterion(7, "style", "Humour", "搞笑幽默", "搞笑幽默"),
    Criterion(8, "style", "Philosophy and inspiration", "哲理感悟", "哲理感悟"),
)
BY_NUMBER = {criterion.number: criterion for criterion in CRITERIA}
CONTENT = sum(criterion.bit for criterion in CRITERIA if criterion.aspect == "content")
STYLE = sum(criterion.bit for criterion in CRITERIA if criterion.aspect == "style")


def _fold(text: str) -> str:
    """Drop what varies with who typed it: width, case, spaces and underscores."""
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", text).casefold())


_BY_SPELLING = {
    _fold(spelling): criterion
    for criterion in CRITERIA
    # A spreadsheet turns a lone 3 into 3.0.
    for spelling in (
        str(criterion.number),
        f"{criterion.number}.0",
        criterion.name,
        criterion.chinese_name,
        criterion.mtips_category,
    )
} | {"humor": BY_NUMBER[7]}
_YES = {"yes", "y", "1", "1.0", "true", "是"}
_NO = {"no", "n", "0", "0.0", "false", "否"}


def to_mask(numbers: Iterable[int]) -> int:
    mask = 0
    for number in numbers:
        if number not in BY_NUMBER:
            raise Refusal("“%(name)s” is not a criterion. Use the numbers 1 to 8 or their names.", name=number)
        mask |= BY_NUMBER[number].bit
    return mask


def from_mask(mask: int) -> list[Criterion]:
    return [criterion for criterion in CRITERIA if mask & criterion.bit]


def numbers_in(mask: int) -> list[int]:
    return [criterion.number for criterion in from_mask(mask)]


def find_criterion(spelling: str) -> Criterion | None:
    """The criterion with this number, English or Chinese name, or MTips category."""
    return _BY_SPELLING.get(_fold(spelling))


def names_listed(text: str) -> list[str]:
    """The parts of a list separated by `;`, `|` or commas, in either width."""
    return [part.strip() for part in re.split(r"[;；|｜,，、]", text) if part.strip()]


def parse_criteria(text: str) -> int:
    """The mask for a list of numbers or names."""
    mask = 0
    for name in names_listed(text):
        if not (criterion := find_criterion(name)):
            raise Refusal("“%(name)s” is not a criterion. Use the numbers 1 to 8 or their names.", name=name)
        mask |= criterion.bit
    return mask


def parse_tip(text: str) -> bool:
    """An answer to Q1, written yes/no, 1/0, true/false or 是/否."""
    folded = _fold(text)
    if folded not in _YES | _NO:
        raise Refusal("“%(text)s” is neither yes nor no. Write yes/no, 1/0, true/false or 是/否.", text=text)
    return folded in _YES


def checked_mask(is_tip: bool, mask: int, *, both_aspects: bool = False) -> int:
    """The criteria to store with an answer to Q1: none with a no, and enough with a yes."""
    if not is_tip:
        return 0
    if both_aspects and not (mask & CONTENT and mask & STYLE):
        raise Refusal("A tip needs one content criterion (1 to 4) and one style criterion (5 to 8).")
    if not mask:
        raise Refusal("A tip needs at least one criterion.")
    return mask
