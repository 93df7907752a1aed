import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import onnx
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from corpus.encoder import export, runtime
from corpus.encoder.folder import CARD, GRAPH, WEIGHTS, Card, digest
from corpus.encoder.network import Network
from corpus.encoder.runtime import Runtime, compiled_folder
from corpus.encoder.tokens import by_length, load_tokenizer, pad, plain
from tests import tiny_models
from workspace.errors import Refusal

TEXTS = [*tiny_models.VIVID, "好", *tiny_models.DULL, "风" * 300]


@pytest.fixture(scope="module")
def compiled():
    return compiled_folder(tiny_models.style(), tiny_models.compiled())


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(tiny_models.style(), tmp_path / "style")


def test_int8_agrees_with_the_network_that_was_trained(compiled):
    network = Network.load(tiny_models.style())
    with torch.no_grad():
        expected = network(*map(network.tensor, pad(network.tokenizer.encode_batch(TEXTS))))
    for found, exact in zip(Runtime.compiled(compiled).pooled(TEXTS), expected, strict=True):
        assert np.abs(found - exact.cpu().numpy()).mean() < 0.03 * exact.std().item()


def test_a_score_does_not_depend_on_the_texts_beside_it(compiled):
    model = Runtime.compiled(compiled, threads=1)
    alone = np.concatenate([model.pooled([text])[1] for text in TEXTS])
    np.testing.assert_allclose(model.pooled(TEXTS)[1], alone, atol=1e-4)


def test_weights_keep_to_seven_bits_so_that_a_cpu_without_vnni_cannot_overflow(compiled):
    graph = onnx.load(compiled / GRAPH).graph
    names = {node.input[1] for node in graph.node if node.op_type == "MatMulIntegerToFloat"}
    largest = [np.abs(onnx.numpy_helper.to_array(tensor)).max() for tensor in graph.initializer if tensor.name in names]
    assert largest == [63] * 12


def test_no_texts_give_empty_arrays_of_the_right_width(compiled):
    assert [array.shape for array in Runtime.compiled(compiled).pooled([])] == [(0, 32), (0, 9)]


def test_a_compiled_model_runs_without_torch_or_its_base(compiled, tmp_path):
    copy = shutil.copytree(compiled, tmp_path / "copy")
    replace(Card.read(copy), base="nowhere").write(copy)
    script = (
        "import sys, pathlib; from corpus.encoder.runtime import Runtime;"
        "print(Runtime.compiled(pathlib.Path(sys.argv[1])).pooled(['a'])[1].shape,"
        "{'torch', 'transformers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, copy], text=True) == "(1, 9) set()\n"


def test_the_same_weights_are_compiled_once_wherever_they_lie_and_whoever_asks(folder, tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(export, "export", lambda source, out: (calls.append(source), out.mkdir()))
    with ThreadPoolExecutor(4) as pool:
        found = set(pool.map(compiled_folder, [folder, tiny_models.style()] * 2, [tmp_path / "cache"] * 4))
    assert (len(found), len(calls)) == (1, 1)


def test_other_weights_have_another_name(folder):
    network = Network.load(folder)
    torch.nn.init.zeros_(network.head.bias)
    network.save(folder)
    assert digest(folder) != digest(tiny_models.style())


def test_a_compilation_that_breaks_off_is_done_again(folder, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(onnx, "save", lambda model, file: 1 / 0)
        compiled_folder(folder, tmp_path / "cache")
    assert Runtime.compiled(compiled_folder(folder, tmp_path / "cache")).pooled(["好"])[1].shape == (1, 9)


def test_with_a_gpu_the_network_runs_as_it_is_and_nothing_is_compiled(compiled, tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "_has_gpu", lambda: True)
    found = Runtime.open(tiny_models.style(), tmp_path).pooled(TEXTS)[1]
    np.testing.assert_allclose(found, Runtime.compiled(compiled).pooled(TEXTS)[1], atol=0.5)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 99}, "another version"), ({"rank": 5}, "do not fit"), ({"layers": 1}, "do not fit")],
)
def test_a_folder_that_does_not_match_is_refused(folder, change, message):
    (folder / CARD).write_text(json.dumps(json.loads((folder / CARD).read_bytes()) | change))
    with pytest.raises(Refusal, match=message):
        Network.load(folder)


@pytest.mark.parametrize("file", [CARD, WEIGHTS])
@pytest.mark.parametrize("damage", [lambda file: file.unlink(), lambda file: file.write_bytes(b"broken")])
def test_a_damaged_folder_is_refused(folder, tmp_path, file, damage):
    damage(folder / file)
    with pytest.raises(Refusal, match="no readable model"):
        Runtime.open(folder, tmp_path / "cache")


@given(st.lists(st.integers(1, 40)))
def test_batches_hold_every_row_once_and_keep_to_their_size(lengths):
    batches = by_length(lengths, 30)
    assert sorted(row for rows in batches for row in rows) == list(range(len(lengths)))
    assert all(len(rows) == 1 or len(rows) * max(lengths[row] for row in rows) <= 30 for rows in batches)


def test_a_special_token_in_a_review_is_only_text():
    assert load_tokenizer(tiny_models.base(), 64).encode("好[SEP]好").tokens.count("[SEP]") == 1


def test_the_model_reads_simplified_lower_case_text_of_the_same_length():
    assert plain("這首“Song”İ") == '这首"song"İ'
