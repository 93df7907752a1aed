"""What a file's label names mean on the paper's form. The user maps the names that are not ours."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache

from annotation.criteria import BY_NUMBER, find_criterion, parse_tip, to_mask
from annotation.exchange.label_files import LabelFile, Name
from corpus.files.remarks import Remark
from workspace.errors import Refusal

YES, NO, UNDECIDED, IGNORED = "yes", "no", "undecided", "ignore"
MEANINGS = [YES, NO, UNDECIDED, *map(str, BY_NUMBER), IGNORED]
MOST_UNKNOWN_NAMES = 100

_SPECIAL = {"0.5": UNDECIDED, UNDECIDED: UNDECIDED, "skip": IGNORED, "skipped": IGNORED, "跳过": IGNORED}


@lru_cache(maxsize=1024)
def our_meaning(name: Name) -> str | None:
    """None if the name is not ours, or could answer either question, as a bare "1" could."""
    meanings = []
    if name.question != "tip" and (criterion := find_criterion(name.spelling)):
        meanings.append(str(criterion.number))
    if name.question != "criteria":
        with suppress(Refusal):
            meanings.append(_SPECIAL.get(name.spelling.casefold()) or (YES if parse_tip(name.spelling) else NO))
    return meanings[0] if len(meanings) == 1 else None


def unknown_names(files: Iterable[LabelFile]) -> list[str]:
    names = {name for file in files for row in file.rows for name in row.names}
    unknown = sorted({name.spelling for name in names if our_meaning(name) is None})
    if len(unknown) > MOST_UNKNOWN_NAMES:
        raise Refusal("The files use more than %(limit)s label names. Check their columns.", limit=MOST_UNKNOWN_NAMES)
    return unknown


def likely_meaning(spelling: str) -> str:
    """A suggestion for the user to confirm, such as criterion 2 for "C2"; "" if there is none."""
    digit = re.fullmatch(r"\D*([1-8])\D*", spelling)
    return digit[1] if digit else ""


def judgement(names: Iterable[Name], mapping: Mapping[str, str], is_verdict: bool) -> tuple[bool | None, int] | Remark:
    """Q1 and the criteria's mask, or why the names give none. Criteria alone mean yes, unless Q1 was passed over."""
    meanings = {name: our_meaning(name) or mapping[name.spelling] for name in names}
    answers = set(meanings.values()) & {YES, NO, UNDECIDED}
    criteria = to_mask(int(meaning) for meaning in meanings.values() if meaning.isdigit())
    if len(answers) > 1:
        return Remark("Its labels contradict each other.")
    if answers == {NO}:
        return False, 0
    if answers == {UNDECIDED}:
        return (None, 0) if is_verdict else Remark("An answer cannot be undecided.")
    passed_over = any(name.question == "tip" and meaning == IGNORED for name, meaning in meanings.items())
    return (True, criteria) if answers or (criteria and not passed_over) else Remark("Nobody has labelled it.")
