from typing import Any

from django.dispatch import receiver
from django.utils.translation import gettext_noop

from annotation.signals import retirement_changed
from corpus.signals import sentences_added, songs_changed
from retrieval import upkeep
from workspace.attempts import Attempt
from workspace.jobs import job
from workspace.models import Lane, ModelVersion


@receiver(sentences_added)
def index_new_sentences(**_: Any) -> None:
    upkeep.index_later()


@receiver([songs_changed, retirement_changed])
def note_changed_songs(song_ids: list[int], **_: Any) -> None:
    upkeep.stamp_songs(song_ids)


@job(upkeep.INDEX, gettext_noop("Making sentences searchable"), Lane.BACKGROUND)
def index_sentences(attempt: Attempt) -> None:
    from retrieval import indexing

    indexing.index_sentences(attempt)


@job(upkeep.REBUILD, gettext_noop("Starting a new search index"), Lane.BACKGROUND)
def rebuild(attempt: Attempt, version_id: int) -> None:
    from retrieval import indexing

    indexing.rebuild(attempt, version_id)


@job(upkeep.EXPORT, gettext_noop("Preparing the search model"), Lane.PROMPT)
def export_encoder(attempt: Attempt, version_id: int) -> None:
    from retrieval import methods

    if version := ModelVersion.objects.filter(pk=version_id).first():
        methods.export(attempt, version)


@job(upkeep.TRAIN, gettext_noop("Training TTA-Doc2Vec"), Lane.TRAINING)
def train_doc2vec(attempt: Attempt, sentences: int) -> None:
    from retrieval import training

    training.train(attempt, sentences)
