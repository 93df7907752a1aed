"""Cut text into words with jieba."""

from functools import cache
from typing import Any

from corpus.text.cleaning import simplified


@cache
def tokenizer() -> Any:
    """Return our own jieba tokenizer, with its dictionary loaded."""
    import jieba

    # `initialize` would log to stderr and trust a cache of a fixed name in the shared temporary folder,
    # which loads no faster than the dictionary itself.
    loaded = jieba.Tokenizer()
    loaded.FREQ, loaded.total = loaded.gen_pfdict(loaded.get_dict_file())
    loaded.initialized = True
    return loaded


def words(text: str) -> list[str]:
    """Return the text's words in simplified characters and lower case, without punctuation."""
    return [word for word in tokenizer().cut(simplified(text).lower()) if word.isalnum() or any(map(str.isalnum, word))]
