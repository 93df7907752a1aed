"""Measures a segmenter on prose that it has not seen, through the same calls that cut reviews."""

import random
import re
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from corpus.encoder.segmenter import GAP, Segmenter, mark_chances
from corpus.text.clauses import COMMA, NOTHING, STOP
from corpus.text.language import HAN

# A real comma or full stop with a word on both sides. A paragraph's last stop is no test.
SLOT = re.compile(r"(?<=\w)[，。](?=\w)")
_INSIDE_A_CLAUSE = re.compile(f"(?<=[{HAN}])(?=[{HAN}])")


def measure(segmenter: Segmenter, paragraphs: Sequence[str]) -> dict[str, float]:
    """Full-stop F1 when every slot is written as a comma, and accuracy on balanced masked slots."""
    cuts = segmenter.cut([SLOT.sub("，", paragraph) for paragraph in paragraphs])
    pairs = [
        (slot[0] == "。", any(cut.end == slot.start() for cut in found))
        for paragraph, found in zip(paragraphs, cuts, strict=True)
        for slot in SLOT.finditer(paragraph)
    ]
    real, chosen = np.array(pairs, dtype=bool).reshape(-1, 2).T
    hits, stops, slots = int((real & chosen).sum()), int(real.sum()), max(len(pairs), 1)
    return {
        "slots": len(pairs),
        "stop_f1": 2 * hits / max(stops + int(chosen.sum()), 1),
        "stop_precision": hits / max(int(chosen.sum()), 1),
        "stop_recall": hits / max(stops, 1),
        "accuracy": int((real == chosen).sum()) / slots,
        "majority_accuracy": max(stops, len(pairs) - stops) / slots,
        "balanced_accuracy": _balanced_accuracy(segmenter, paragraphs),
    }


def _balanced_accuracy(segmenter: Segmenter, paragraphs: Sequence[str]) -> float:
    """The mean recall of the three classes, with every slot an open gap and as many false gaps as full stops."""
    chance = random.Random(0)
    texts, answers = [], []
    for paragraph in paragraphs:
        marks: dict[int, int] = {s.start(): STOP if s[0] == "。" else COMMA for s in SLOT.finditer(paragraph)}
        inside = [found.start() for found in _INSIDE_A_CLAUSE.finditer(paragraph)]
        false = set(chance.sample(inside, min(len(inside), list(marks.values()).count(STOP))))
        text, answer = "", {}
        for at, character in enumerate(paragraph):
            if at in false or at in marks:
                answer[len(text)] = marks.get(at, NOTHING)
                text += GAP
            text += "" if at in marks else character
        texts.append(text)
        answers.append(answer)
    right: dict[int, list[bool]] = {}
    for answer, chances in zip(answers, mark_chances(segmenter.runtime, texts), strict=True):
        for at, mark in answer.items():
            stop = chances[at, STOP] >= segmenter.threshold
            right.setdefault(mark, []).append(mark == (STOP if stop else chances[at, :STOP].argmax()))
    return fmean(map(fmean, right.values())) if right else 0
