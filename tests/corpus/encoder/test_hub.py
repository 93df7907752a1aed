import shutil

import huggingface_hub
import pytest

from corpus.encoder.hub import FILES, base_folder
from tests import tiny_models
from workspace.errors import Refusal


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A stand-in for the hub client, with the list of files that were fetched."""
    fetched = []

    def download(name, file):
        fetched.append(file)
        return str(tmp_path / file)

    monkeypatch.delenv("TIPSMITH_BASE_MODELS", raising=False)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr(
        huggingface_hub, "try_to_load_from_cache", lambda name, file: str(tmp_path / file) if file in fetched else None
    )
    return fetched


def test_only_the_needed_files_are_downloaded_and_only_once(hub, tmp_path):
    assert base_folder("someone/tiny") == base_folder("someone/tiny") == tmp_path
    assert hub == ["config.json", "tokenizer.json", "model.safetensors"]


def test_a_local_folder_stands_in_for_a_hub_name(hub, monkeypatch):
    monkeypatch.setenv("TIPSMITH_BASE_MODELS", str(tiny_models.base().parent))
    assert base_folder("someone/base") == tiny_models.base()
    assert hub == []


def test_a_failed_download_names_a_mirror_and_a_local_folder(hub, monkeypatch):
    def fail(name, file):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fail)
    with pytest.raises(Refusal, match=r"someone/tiny.*HF_ENDPOINT.*TIPSMITH_BASE_MODELS.*subfolder tiny"):
        base_folder("someone/tiny")


@pytest.mark.parametrize("file", FILES)
def test_an_incomplete_folder_is_refused_with_what_it_lacks(tmp_path, file):
    folder = shutil.copytree(tiny_models.base(), tmp_path / "base")
    (folder / file).unlink()
    with pytest.raises(Refusal, match=f"lacks {file}"):
        base_folder(str(folder))
