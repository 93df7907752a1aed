import pytest
from django.conf import settings

from workspace import stored, versions
from workspace.errors import Refusal

pytestmark = pytest.mark.django_db


@pytest.fixture
def trained(tmp_path, monkeypatch):
    monkeypatch.setattr(stored, "PART_BYTES", 100)
    (tmp_path / "weights").write_bytes(bytes(range(256)))
    (tmp_path / "empty").touch()
    return lambda: versions.add("style", tmp_path, {})


def test_a_stored_version_unpacks_to_the_same_files(trained):
    files = {path.name: path.read_bytes() for path in versions.folder_of(trained()).iterdir()}
    assert files == {"weights": bytes(range(256)), "empty": b""}


def test_a_new_version_waits_to_be_promoted(trained):
    trained()
    assert versions.folder_of(versions.current("style")) == settings.STARTERS["style"]


def test_rolling_back_retraces_the_promotions_down_to_the_starter(trained):
    first, _never_promoted, third = trained(), trained(), trained()
    versions.promote(first)
    versions.promote(third)
    assert versions.current("style") == third
    assert [versions.roll_back("style").number for _ in range(2)] == [1, 0]
    with pytest.raises(Refusal, match="no earlier model"):
        versions.roll_back("style")


def test_an_interrupted_unpacking_leaves_no_folder_to_be_mistaken_for_a_model(trained, monkeypatch):
    version, read = trained(), stored.read
    reads = iter([read, lambda name: 1 / 0])
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(stored, "read", lambda name: next(reads)(name))
        versions.folder_of(version)
    assert sorted(path.name for path in versions.folder_of(version).iterdir()) == ["empty", "weights"]
