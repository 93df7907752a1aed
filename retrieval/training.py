"""Train TTA-Doc2Vec on the workspace's own sentences, each with its song as the topic."""

import math
import tempfile
from pathlib import Path

from django.db.models import F
from django.utils.translation import gettext_noop

from corpus.encoder.folder import digest
from retrieval import upkeep
from retrieval.catalogue import in_batches
from retrieval.engine.doc2vec import train_doc2vec
from retrieval.models import Method
from workspace import versions
from workspace.attempts import Attempt

# Training holds its text in memory, so a larger workspace gives every second sentence, or third, and so on.
MOST_SENTENCES = 1_000_000


def train(attempt: Attempt, sentences: int) -> None:
    """`sentences` is how many the workspace held when training was asked for."""
    stride = math.ceil(sentences / MOST_SENTENCES)
    chosen = upkeep.trainable().alias(turn=F("pk") % stride).filter(turn=0)
    report = {"sentences": chosen.count(), "songs": chosen.values("song").distinct().count()}
    pairs = ((song, text) for rows in in_batches(chosen, "song_id", "text") for _, song, text in rows)
    with tempfile.TemporaryDirectory() as folder:
        train_doc2vec(pairs, Path(folder), lambda share: attempt.progress(share, gettext_noop("Learning words")))
        with attempt.writing():
            versions.add(
                Method.DOC2VEC, Path(folder), report | {"digest": digest(Path(folder))}, attempt.job.created_by
            )
            upkeep.index_later()
            attempt.finish(report)
