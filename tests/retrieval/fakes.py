"""A stand-in encoder whose results can be predicted, and the text that search tests share."""

import zlib

import numpy as np

from retrieval.engine.method import unit
from retrieval.query import Query
from retrieval.sentence_search import find_sentences

THEMES = ["哭泪纸巾", "雨伞湿", "夜晚星月", "笑甜糖"]
TEARS = ["纸巾不够用了", "眼泪止不住", "我听哭了三次"]
RAIN = ["伞忘在车上", "窗外下着雨"]
OTHERS = ["今晚的月亮很圆", "甜得像一颗糖", "前排占个位置"]


class Themes:
    """Texts are near when they share a theme, and a little nearer for each character they share."""

    dimensions = 64
    floor = 0.5

    def __init__(self, seed=0):
        self.seed = seed

    def sentences(self, texts):
        vectors = np.zeros((len(texts), self.dimensions), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for character in filter(str.isalnum, text):
                vector[8 + zlib.crc32(character.encode()) % 56] += 1
            vector[:] = unit(vector) / 2
            vector[: len(THEMES)] = [any(character in text for character in theme) for theme in THEMES]
        # Other weights put the same meanings elsewhere, so their vectors must never be mixed.
        return np.roll(unit(vectors), 4 * self.seed, axis=1)

    queries = sentences


def texts_found(words="", top=20, **options):
    return [result.sentence.text for result in find_sentences(Query(words, **options), top).results]
