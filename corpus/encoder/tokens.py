"""Texts as padded batches of token ids, the same for training and inference."""

import string
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Encoding, Tokenizer

from corpus.text.cleaning import simplified

Text = str | tuple[str, str]  # a text, or a text and its context


# bert-base-chinese has neither capitals nor curly quotes in its vocabulary.
_KNOWN = str.maketrans(string.ascii_uppercase + "“”‘’—", string.ascii_lowercase + "\"\"''-")


class Batch(NamedTuple):
    """The inputs of a network, each of shape (texts, tokens)."""

    ids: np.ndarray
    types: np.ndarray
    mask: np.ndarray


def load_tokenizer(folder: Path, max_tokens: int) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(max_tokens)
    # A reviewer who types "[SEP]" has written five characters, not an instruction to the network.
    tokenizer.encode_special_tokens = True
    return tokenizer


def plain(text: str) -> str:
    """A text in the characters that a Chinese BERT knows best, at the same length."""
    return simplified(text).translate(_KNOWN)


def last_characters(encoding: Encoding) -> np.ndarray:
    """Where in the text each token ends; -1 for the tokens that the tokenizer adds."""
    return np.array([end - 1 for _, end in encoding.offsets])


def pad(encodings: Sequence[Encoding]) -> Batch:
    ids, types, mask = np.zeros((3, len(encodings), max(map(len, encodings))), dtype=np.int64)
    for row, encoding in enumerate(encodings):
        length = len(encoding)
        ids[row, :length], types[row, :length], mask[row, :length] = encoding.ids, encoding.type_ids, 1
    return Batch(ids, types, mask)


def by_length(lengths: Sequence[int], tokens: int) -> list[list[int]]:
    """Row numbers in batches of like length, each of at most `tokens` tokens with its padding (or one row)."""
    batches: list[list[int]] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[row] > tokens:
            batches.append([])
        batches[-1].append(row)
    return batches
