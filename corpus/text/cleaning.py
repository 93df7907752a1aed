"""Take out of a review what is not the reviewer's words, and fold text for comparing.

Every pattern either has a bounded length or consumes what it scans, so time is linear in the text's length.
"""

import html
import re
import unicodedata
from functools import cache
from typing import Any

import regex

from corpus.text.language import HAN, UNSPACED

# These stand where something was taken out, until the spaces are tidied. The text's own controls are gone by then.
_HOLE, _FACE_HOLE = "\0", "\x01"

_ESCAPE = re.compile(r"\\[nrt]|&#?\w{2,8};", re.ASCII)
_ESCAPED_SPACES = {r"\n": "\n", r"\r": "\n", r"\t": " "}
_LINE_BREAK = re.compile("[\r\v\f\x85\u2028\u2029]")
# Half an emoji, an old phone's emoji and an undecodable byte are pictures; the other controls have no width.
_INVISIBLE = regex.compile(r"[[\p{Cc}\p{Default_Ignorable_Code_Point}]--[\n\t]]+", regex.V1)
_PICTURES = regex.compile(
    r"[[\p{So}\p{Sk}\p{Me}\p{Co}\p{Cs}\p{Extended_Pictographic}\u2190-\u21ff\u2200-\u22ff\ufe4c-\ufe4f]--[°℃‼⁉〰]]"
    r"[\p{So}\p{Sk}\p{M}]*",
    regex.V1,
)

_REPLY = re.compile(r"\s*(?:回[复覆復]|(?i:reply to|replying to))\s*(?:@[^:：\n]{1,30}|[^\s:：，。,]{1,20})[:：]")
_LINK = re.compile(
    r"(?:https?://|www\.(?=[a-z0-9]))[!-~]+"
    r"|(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}\.[a-z][\w.]*"
    r"|(?<![\w.-])[\w.-]{1,63}\.(?:com|cn|net|org|be|tv|ly|fm)/[!-~]*",
    re.ASCII | re.IGNORECASE,
)
# A _SIGN pattern is a quick look that spares most reviews the slow pattern before it.
_LINK_SIGN = re.compile(r"://|\.[A-Za-z0-9]")
_MARKUP = re.compile(
    r"\[em\]e?\d{1,9}\[/em\]"  # QQ Music's emoji
    r"|\[/?[\w·]{1,7}\]|\[[\w·]{1,12}_\w{1,8}\]"  # NetEase's emoji and sticker packs
    r"|//@[^:：\n]{1,30}[:：]|@[\w\-·]{1,30}[:：]?|＠[\w\-·]{1,30}"
    rf"|#(?<![A-G]#)(?:[^#\s][^#\n]{{0,39}}(?<!\s)#|(?:[{HAN}]|[A-Za-z]{{2}})\w*)"  # topics, but not C# minor
    r"|＃[^＃\n]{1,40}＃|<br ?/?>|[/／【（(](?:手动)?(?:doge|狗头|捂脸|滑稽|笑哭)[】）)]?(?!\w)"
)

# A face is a short bracket with no word in it, and the arms on either side.
_FACE = re.compile(
    rf"[(（](?:(?![{HAN}0-9]|[A-Za-z]{{2}}|[ぁ-ゖ]{{2}}|[ァ-ヺ]{{3}})[^()（）\n]|[皿益艸灬]){{0,16}}[)）]"
)
_ARMS = r"\\/＼／ヽヾノﾉっつづシヘへσΣψφεз୧୨٩۶وงว⸝ゞ~～*＊=＝_\-｡･ﾟ✧"
_FACE_ARMS = re.compile(
    rf"(?:[{_ARMS}\0]|(?<![A-Za-z])[oOqdb](?=[\0\x01])){{0,6}}\x01(?:[{_ARMS}\0]|[oOqdb](?![A-Za-z]))*"
)
_BARE_FACE = re.compile(
    r"(?<![A-Za-z0-9])"
    r"(?:o?[>＞T^＾=;\-oO0@][_﹏]{1,5}[<＜T^＾=;\-oO0@]o?|T[.^AvoO]T|[Qq][AaWwvV][Qq]|[Oo]rz|[:;]-?[()DP]+|[>＞][.wω]?[<＜])"
    r"(?![A-Za-z0-9])|(?<![0-9])</?3+(?![0-9])"
)
_BARE_FACE_SIGN = re.compile(r"[_﹏:;<＜TQq]|rz")
# Among Chinese characters, a few signs from other scripts are a drawing; four letters in a row are a foreign word.
_STRANGE = (
    "\u0294-\u0298\u02b0-\u10ff\u1200-\u1dff\u2032-\u2038\u203f\u2070-\u209f\u2c00-\u2e7f\ua000-\uabff"
    "\ufb00-\ufdff\ufe70-\ufefe\uff65\U00010000-\U0001cfff"
)
_DRAWING = re.compile(rf"•?[{_STRANGE}](?:[ _•·\0]{{0,3}}[{_STRANGE}])*•?")
_FOREIGN_WORD = regex.compile(r"(?:[\p{Ll}\p{Lu}\p{Lo}]\p{M}{0,2}){4}")
_HAN = re.compile(f"[{HAN}]")

_REPEAT = re.compile(r"([^\d\s]{1,4}?)\1\1\1+")
_BEFORE_CAPITAL = re.compile(rf"\0(?<=[^\s\0{UNSPACED}]\0)(?= ?[A-Z][a-z ])")
_HOLES = re.compile(r"[^\S\n]?\0[\0 ]*")
_SPACES = re.compile(r"[\s\0]{2,}|[^\S \n]|\0")


def clean(text: str) -> str:
    """Return the review without emoji and their codes, faces, mentions, topics, links and long repeats.

    What is taken out leaves a space, because writers use it in place of punctuation. Line breaks are kept.
    """
    if "\\" in text or "&" in text:
        text = _ESCAPE.sub(lambda found: _ESCAPED_SPACES.get(found[0]) or html.unescape(found[0]), text)
    text = _INVISIBLE.sub("", _LINE_BREAK.sub("\n", text))
    if reply := _REPLY.match(text):
        text = text[reply.end() :]
    if _LINK_SIGN.search(text):
        text = _LINK.sub(_HOLE, text)
    text = _PICTURES.sub(_HOLE, _without_faces(_MARKUP.sub(_HOLE, text)))
    if _HOLE in text:
        # A space ends nothing in English, so an emoji before a capital has to become a line break.
        text = _BEFORE_CAPITAL.sub("\n", _HOLES.sub(_HOLE, text))
    text = _SPACES.sub(lambda found: "\n" if "\n" in found[0] else " ", text)
    return _REPEAT.sub(lambda found: found[1] * (3 if len(found[1]) == 1 else 2), text).strip()


def _without_faces(text: str) -> str:
    if _BARE_FACE_SIGN.search(text):
        text = _BARE_FACE.sub(_HOLE, text)
    text, faces = _FACE.subn(_FACE_HOLE, text)
    if faces:
        text = _FACE_ARMS.sub(_HOLE, _PICTURES.sub(_HOLE, text))
    if _DRAWING.search(text) and _HAN.search(text):
        text = _DRAWING.sub(lambda found: found[0] if _FOREIGN_WORD.search(found[0]) else _HOLE, text)
    return text


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


class _Simplifications(dict[int, str]):
    """A `str.translate` table that asks OpenCC about each character once: faster than OpenCC, and keeps offsets."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        self[code] = _converter().convert(character)[0] if _HAN.match(character) else character
        return self[code]


# 著 and 乾 are also simplified characters, in a few words; OpenCC leaves the feminine 妳 alone.
_SIMPLIFICATIONS = _Simplifications(str.maketrans({"妳": "你", "著": "着", "乾": "干"}))
_ALREADY_SIMPLE = re.compile("(乾[坤隆]|[显名原土巨专编]著|著[名称])")


def simplified(text: str) -> str:
    """Return the text in simplified characters and at the same length. For a model's input, never for display."""
    if "著" not in text and "乾" not in text:
        return text.translate(_SIMPLIFICATIONS)
    parts = _ALREADY_SIMPLE.split(text)
    parts[::2] = [part.translate(_SIMPLIFICATIONS) for part in parts[::2]]
    return "".join(parts)


class _Foldings(dict[int, str]):
    """A `str.translate` table to the plainest form of each letter and digit, and to nothing for the rest."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        plain = unicodedata.normalize("NFKC", character).casefold().translate(_SIMPLIFICATIONS)
        self[code] = plain if regex.match(r"[\p{L}\p{N}\p{M}--\p{DI}\p{Me}]", character, regex.V1) else ""
        return self[code]


_FOLDINGS = _Foldings()


def fingerprint(text: str) -> str:
    """Return a form that duplicates share: simplified, lower case, half width, letters and digits only."""
    return unicodedata.normalize("NFC", text.translate(_FOLDINGS))
