"""Impressions with sentences that convey them: what the encoder learns from.

`impressions.jsonl` is model-written. `tags.csv` is model-labelled, and names real sentences by hash, as the project
holds no source text.
"""

import csv
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from corpus.encoder.sources import read_lines
from corpus.text.cleaning import fingerprint
from ranking.engine.raw_labels import digest
from retrieval.engine.encoder import STARTER

WRITTEN = STARTER.parent / "impressions.jsonl"
TAGS = STARTER.parent / "tags.csv"


@dataclass
class Impression:
    queries: list[str]  # ways to ask for it
    written: list[str] = field(default_factory=list)
    real: list[str] = field(default_factory=list)

    @property
    def examples(self) -> int:
        return len(self.written) + len(self.real)


def read_impressions(sentences: Sequence[str], written: Path = WRITTEN, tags: Path = TAGS) -> list[Impression]:
    """The written impressions and one for each other tag, with those of `sentences` that carry their tags."""
    impressions = [Impression(row["queries"], row["examples"]) for row in map(json.loads, read_lines(written))]
    asked_by = defaultdict(list)
    for impression in impressions:
        for query in impression.queries:
            asked_by[query].append(impression)
    by_hash = {digest(fingerprint(sentence)): sentence for sentence in sentences}
    for row in csv.DictReader(read_lines(tags)):
        if sentence := by_hash.get(row["sentence"]):
            for tag in row["tags"].split():
                if tag not in asked_by:
                    impressions.append(Impression([tag]))
                    asked_by[tag].append(impressions[-1])
                for impression in asked_by[tag]:
                    impression.real.append(sentence)
    return impressions
