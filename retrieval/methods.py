"""Open a model version as a search method: in a worker for sentences, or without torch for queries."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

from corpus.encoder.runtime import Runtime, compiled_folder, compiled_path
from retrieval.engine.doc2vec import Doc2Vec
from retrieval.engine.encoder import SentenceEncoder
from retrieval.models import Method
from workspace import versions
from workspace.attempts import Attempt
from workspace.errors import Refusal
from workspace.locks import serialise
from workspace.models import ModelVersion

if TYPE_CHECKING:
    from retrieval.engine.method import Method as Model

EXPORTED = "query-encoder"  # the kind of model version that carries a compiled encoder to other machines


def for_sentences(version: ModelVersion) -> "Model":
    if version.kind == Method.DOC2VEC:
        return _doc2vec(version)
    # A worker with a GPU would not compile it, but the web process beside it needs that done.
    compiled_folder(versions.folder_of(version), settings.COMPILED)
    return SentenceEncoder(Runtime.open(versions.folder_of(version), settings.COMPILED))


def for_queries(version: ModelVersion) -> "Model | None":
    """None if no worker has yet compiled the encoder where this machine can reach it."""
    if version.kind == Method.DOC2VEC:
        return _doc2vec(version)
    folder = _compiled(version)
    if not folder.exists():
        if not (exported := export_of(version)):
            return None
        folder = versions.folder_of(exported)
    # Requests run side by side, so each keeps to one core.
    return SentenceEncoder(Runtime.compiled(folder, threads=1))


def export_of(version: ModelVersion) -> ModelVersion | None:
    return ModelVersion.objects.filter(kind=EXPORTED, report__name=_compiled(version).name).first()


def export(attempt: Attempt, version: ModelVersion) -> None:
    """Put the compiled encoder in the database. It is large, so that is done only for other machines' sake."""
    if export_of(version):
        return
    folder = compiled_folder(versions.folder_of(version), settings.COMPILED)
    with attempt.writing():
        serialise("versions")
        if not export_of(version):
            versions.add(EXPORTED, folder, {"name": folder.name, "digest": version.report["digest"]})


def _compiled(version: ModelVersion) -> Path:
    return compiled_path(version.report["digest"], settings.COMPILED)


def _doc2vec(version: ModelVersion) -> Doc2Vec:
    folder = versions.folder_of(version)
    try:
        return Doc2Vec(folder)
    except Refusal:
        # The folder is only this machine's copy of what the database holds.
        shutil.rmtree(folder, ignore_errors=True)
        return Doc2Vec(versions.folder_of(version))
