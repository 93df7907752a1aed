"""Split a cleaned review into clauses, and join clauses into sentences once the open gaps are decided."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from corpus.text.language import UNSPACED

NOTHING, COMMA, STOP = range(3)


class Clause(NamedTuple):
    """A run between marks or spaces. `stop`: a sentence certainly ends here; otherwise the gap after it is open."""

    start: int
    end: int
    stop: bool


class Cut(NamedTuple):
    """A sentence: its span in the cleaned review, and its text for display."""

    start: int
    end: int
    text: str


_MARKS = r"\s,，、;；:：.．。｡!！?？‼⁉…⋯~～〜〰—―|｜丨"
_SPACED = rf"[^{_MARKS}{UNSPACED}《》（）“”「」『』【】]"
_ABBREVIATIONS = "|".join(
    rf"(?<=\b{word})" for word in ("[A-HJ-Z]", "[MD]r", "Mrs", "Ms", "St", "Jr", "[Ff]t", "[Ff]eat", "vs")
)
_CLAUSE = re.compile(
    rf"""(?:
        [^{_MARKS}《〈(（]+
      | 《[^《》\n]{{1,40}}》 | 〈[^〈〉\n]{{1,40}}〉 | [(（][^()（）。！？!?\n]{{1,20}}[)）]  # a title or aside
      | [《〈(（]
      | (?<=\d)(?:[.．:：~～]|,(?=\d{{3}}(?!\d)))(?=\d)                             # 3.5, 2:30, 1,000
      | (?<=\b[A-Za-z])\.(?=[A-Za-z])                                               # G.E.M
      | (?=\.)(?:{_ABBREVIATIONS})\.[ ](?=[A-Za-z])
      | (?<={_SPACED})[ ](?={_SPACED})                                             # a space between words
      | (?<=\w)、(?=\w)                                                            # a list
    )+""",
    re.VERBOSE,
)
_LETTER = re.compile(r"[^\W_]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_CERTAIN_STOP = re.compile(r"[。｡!！?？‼⁉;；]")
_LONE_DOT = re.compile(r"(?<!\.)[.．](?!\.)")
_PAUSE = re.compile("[,，、:：]")
_ORNAMENTS = "-–_*＊=+/\\·•・#＃@&> "

_CLOSERS = {"“": "”", "‘": "’", "「": "」", "『": "』", "【": "】", "（": "）", "(": ")", '"': '"', "＂": "＂"}
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items()}
_QUOTE = re.compile('[“”‘「」『』【】（）()"＂]|’(?![A-Za-z])')


def clauses(cleaned: str) -> list[Clause]:
    """Return the clauses of a cleaned review. The last one always has `stop`."""
    spans = []
    for found in _CLAUSE.finditer(cleaned):
        if _LETTER.search(run := found[0]):
            spans.append(
                (found.end() - len(run.lstrip(_ORNAMENTS + "”’」』】）)")), found.start() + len(run.rstrip(_ORNAMENTS)))
            )
    return [
        Clause(
            start, end, following == len(spans) or _ends_sentence(cleaned[end - 1], cleaned[end : spans[following][0]])
        )
        for following, (start, end) in enumerate(spans, 1)
    ]


def _ends_sentence(last: str, gap: str) -> bool:
    if gap in " ，":
        return False
    if _CERTAIN_STOP.search(gap) or ("\n" in gap and not _PAUSE.search(gap)):
        return True
    # After a Chinese character, a dot stands for a comma as often as for a full stop.
    return bool(_LONE_DOT.search(gap)) and not _UNSPACED.match(last)


def join(cleaned: str, clauses: Sequence[Clause], marks: Iterable[int]) -> list[Cut]:
    """Return the sentences, given NOTHING, COMMA or STOP for each clause that has no `stop`, in order.

    A sentence has no end punctuation, a space used as a comma becomes one, and a written pause is always kept.
    """
    decisions = iter(marks)
    cuts = []
    first, text = 0, ""
    for index, clause in enumerate(clauses):
        text += cleaned[clause.start : clause.end]
        mark = STOP if clause.stop else next(decisions)
        following = clauses[index + 1].start if index + 1 < len(clauses) else len(cleaned)
        gap = cleaned[clause.end : following]
        if mark == STOP:
            cuts.append(_with_paired_quotes(Cut(clauses[first].start, clause.end, text), gap))
            first, text = index + 1, ""
        else:
            text += _shown(gap, mark, text[-1] + cleaned[following])
    return cuts


def cut_at_marks(cleaned: str) -> list[Cut]:
    """Return the sentences by punctuation alone, for a language that the punctuation model does not know."""
    found = clauses(cleaned)
    gaps = (cleaned[one.end : after.start] for one, after in pairwise(found) if not one.stop)
    return join(cleaned, found, (COMMA if _PAUSE.search(gap) else STOP for gap in gaps))


def _shown(gap: str, mark: int, neighbours: str) -> str:
    """Return what to display for a gap inside a sentence, given the characters on either side of it."""
    if gap == "，":
        return gap
    quotes = _QUOTE.findall(gap)
    closing = "".join(quote for quote in quotes if quote in _OPENERS)
    opening = "".join(quote for quote in quotes if quote not in _OPENERS)
    unspaced = len(_UNSPACED.findall(neighbours))
    written = _PAUSE.search(gap)
    if not unspaced and (written or neighbours.isascii()):
        return gap.replace("\n", " ")
    if written:
        pause = {",": "，", ":": "："}.get(written[0], written[0])
    elif mark == COMMA:
        pause = "，"
    else:
        pause = " " if gap and unspaced < 2 else ""
    return closing + pause + opening


def _with_paired_quotes(cut: Cut, gap: str) -> Cut:
    """Close a quotation whose closing mark follows the full stop; drop quotes around the whole, or alone at an edge."""
    if not _QUOTE.search(cut.text):
        return cut
    start, end, text = cut
    opened: list[int] = []
    partners: dict[int, int | None] = {}
    for quote in _QUOTE.finditer(text):
        at = quote.start()
        partners[at] = None
        if opened and _CLOSERS[text[opened[-1]]] == quote[0]:
            partners[at], partners[opened[-1]] = opened[-1], at
            opened.pop()
        elif quote[0] in _CLOSERS:
            opened.append(at)
    last = len(text) - 1
    if opened and 0 < opened[-1] < last and (closer := _CLOSERS[text[opened[-1]]]) in gap:
        return Cut(start, end + gap.index(closer) + 1, text + closer)
    head = int(partners.get(0, 0) in (None, last))
    tail = int(partners.get(last, last) in (None, 0))
    return Cut(start + head, end - tail, text[head : len(text) - tail])
