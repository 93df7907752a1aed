"""With a real, tiny encoder."""

import os
import subprocess
import sys

import pytest
from django.db import connection

from corpus.encoder.folder import Card
from corpus.encoder.runtime import compiled_path
from retrieval import methods, upkeep
from tests import tiny_models
from tests.factories import make_sentence, make_song
from tests.retrieval.fakes import texts_found
from workspace import versions


@pytest.fixture
def indexed(transactional_db, restart, settings, tmp_path, run_jobs):
    from corpus.encoder.network import Network

    Network(Card(str(tiny_models.base()), rank=2, outputs=32), seed=0).save(tmp_path / "encoder")
    settings.STARTERS = settings.STARTERS | {"encoder": tmp_path / "encoder"}
    settings.COMPILED = tiny_models.compiled()
    song = make_song()
    for text in tiny_models.VIVID:
        make_sentence(song, text)
    run_jobs(upkeep.INDEX)


def test_the_encoder_enters_the_database_unasked_only_where_there_may_be_other_machines(indexed):
    assert texts_found(tiny_models.VIVID[2], top=1) == [tiny_models.VIVID[2]]
    assert bool(methods.export_of(versions.live("meaning"))) == (connection.vendor != "sqlite")


def test_a_web_process_on_another_machine_searches_without_torch(indexed, tmp_path, run_jobs):
    script = f"""
import sys, django
from django.conf import settings
settings.DATABASES["default"]["NAME"] = {str(connection.settings_dict["NAME"])!r}
django.setup()
from retrieval.upkeep import NotReady
from tests.retrieval.fakes import texts_found
try:
    print(*texts_found({tiny_models.VIVID[2]!r}, top=1), "torch" in sys.modules)
except NotReady:
    print("not ready")
"""
    machine = {"TIPSMITH_DATA": str(tmp_path / "web"), "XDG_CACHE_HOME": str(tmp_path / "web")}
    machine = os.environ | machine | {"DJANGO_SETTINGS_MODULE": "tipsmith.settings"}

    def search():
        return subprocess.check_output([sys.executable, "-c", script], env=machine, text=True).strip()

    if connection.vendor == "sqlite":
        assert search() == "not ready"
        run_jobs(upkeep.EXPORT)
    assert search() == f"{tiny_models.VIVID[2]} False"


def test_damaged_model_files_are_made_again(indexed, settings, restart, run_jobs):
    version = versions.live("meaning")
    for folder in (versions.folder_of(version), compiled_path(version.report["digest"], settings.COMPILED)):
        for path in folder.iterdir():
            path.write_bytes(b"noise")
    with pytest.raises(upkeep.NotReady):
        texts_found("晚风")
    run_jobs(upkeep.EXPORT)
    assert texts_found(tiny_models.VIVID[2], top=1) == [tiny_models.VIVID[2]]
