import gzip
import io
import json

import pytest
from django.core.management import call_command

from corpus.encoder.folder import Card
from corpus.encoder.segmenter_training import split_prose
from tests import tiny_models


@pytest.fixture
def run(tmp_path, settings):
    settings.COMPILED = tiny_models.compiled()
    (tmp_path / "prose.txt.gz").write_bytes(gzip.compress("\n".join(tiny_models.prose(20)).encode()))

    def figures(folder, *options):
        call_command("train_segmenter", folder, tmp_path / "prose.txt.gz", *options, stdout=(out := io.StringIO()))
        return json.loads(out.getvalue())

    return figures


def test_the_command_trains_and_measures_on_the_last_tenth(run, tmp_path):
    assert run(tmp_path / "segmenter", "--base", tiny_models.base())["slots"] == 2 * 5
    assert Card.read(tmp_path / "segmenter").base == str(tiny_models.base())


def test_a_model_can_be_measured_without_training(run):
    assert run(tiny_models.segmenter(), "--measure-only")["majority_accuracy"] == 0.6


def test_the_paragraphs_that_measure_are_not_trained_on():
    assert split_prose(["abcdefghij", "xy"]) == ([*"abcdefghi", *"xy"], ["j"])
