"""Open a model version as a search method: in a worker for sentences, or without torch for queries."""

import logging
import shutil
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

from corpus.encoder.folder import digest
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

logger = logging.getLogger(__name__)
EXPORTED = "query-encoder"  # the kind of model version that carries a compiled encoder to other machines


def folder_of(version: ModelVersion) -> Path:
    """This machine's copy of the version's files, unpacked again if it is damaged."""
    folder = versions.folder_of(version)
    with suppress(Refusal, OSError):
        if digest(folder) == version.report["digest"]:
            return folder
    shutil.rmtree(folder, ignore_errors=True)
    return versions.folder_of(version)


def for_sentences(version: ModelVersion) -> "Model":
    if version.kind == Method.DOC2VEC:
        return Doc2Vec(folder_of(version))
    # A worker with a GPU would not compile it, but the web process beside it needs that done.
    compiled_folder(folder := folder_of(version), settings.COMPILED)
    return SentenceEncoder(Runtime.open(folder, settings.COMPILED))


def for_queries(version: ModelVersion) -> "Model | None":
    """None if no worker has yet compiled the encoder where this machine can reach it."""
    if version.kind == Method.DOC2VEC:
        return Doc2Vec(folder_of(version))
    folder = _compiled(version)
    if not folder.exists():
        if not (exported := export_of(version)):
            return None
        folder = versions.folder_of(exported)
    try:
        # Requests run side by side, so each keeps to one core.
        return SentenceEncoder(Runtime.compiled(folder, threads=1))
    except Exception:  # ONNX Runtime and the tokenizer raise nothing narrower.
        logger.exception("The compiled encoder in %s cannot be loaded, so it will be made again.", folder)
        shutil.rmtree(folder, ignore_errors=True)
        return None


def export_of(version: ModelVersion) -> ModelVersion | None:
    return ModelVersion.objects.filter(kind=EXPORTED, report__name=_compiled(version).name).first()


def export(attempt: Attempt, version: ModelVersion) -> None:
    """Put the compiled encoder in the database. It is large, so that is done only for other machines' sake."""
    if export_of(version):
        return
    folder = compiled_folder(folder_of(version), settings.COMPILED)
    with attempt.writing():
        serialise("versions")
        if not export_of(version):
            versions.add(EXPORTED, folder, {"name": folder.name, "digest": version.report["digest"]})


def _compiled(version: ModelVersion) -> Path:
    return compiled_path(version.report["digest"], settings.COMPILED)
