"""Which script a text is written in, so that no model is asked about a language it does not know."""

import regex

# Bodies of character classes. Kana leaves out the middle dot, which is punctuation.
HAN = "\u3005\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
KANA = "\u3041-\u3096\u30a1-\u30fa\u30fc\uff66-\uff9d"
UNSPACED = HAN + KANA

_FOREIGN = regex.compile(rf"[^\P{{L}}{HAN}]")
_HAN = regex.compile(f"[{HAN}]")
_KANA = regex.compile(f"[{KANA}]")
_TITLE = regex.compile("《[^《》]{1,40}》")
_HANGUL = regex.compile(r"\p{Hangul}")
_LATIN_WORD = regex.compile(r"\p{Latin}+")
_OTHER_WORD = regex.compile(rf"(?:[^\P{{L}}{UNSPACED}\p{{Hangul}}\p{{Latin}}]\p{{M}}*){{1,6}}")

# Japanese is mostly kana, whereas Chinese only borrows a の or quotes a name.
_KANA_SHARE = 0.2


def language_of(text: str) -> str:
    """Return "zh", "ja", "ko", "latin", "other", or "" for a text without letters.

    The script with the most to say wins, where a character of Chinese, Japanese or Korean weighs as much as a word.
    A 《title》 does not count against the Chinese around it.
    """
    if "《" in text and _HAN.search(untitled := _TITLE.sub(" ", text)):
        text = untitled
    if not _FOREIGN.search(text):
        return "zh" if _HAN.search(text) else ""
    han, kana = len(_HAN.findall(text)), len(_KANA.findall(text))
    japanese = kana > text.count("の") + text.count("ー") and kana >= _KANA_SHARE * (han + kana)
    weights = {
        "ja" if japanese or not han else "zh": han + kana,
        "ko": len(_HANGUL.findall(text)),
        "latin": len(_LATIN_WORD.findall(text)),
        "other": len(_OTHER_WORD.findall(text)),
    }
    return max(weights, key=weights.__getitem__)
