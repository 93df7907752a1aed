import pytest

from retrieval import catalogue, indexing, methods, spaces, upkeep
from retrieval.models import Method
from tests.factories import make_sentence, make_song
from tests.retrieval.fakes import OTHERS, RAIN, TEARS, Themes
from workspace import versions


@pytest.fixture
def restart():
    """restart(): lose what the process holds in memory."""

    def forget():
        catalogue.forget()
        spaces.forget()
        indexing._model.cache_clear()

    forget()
    return forget


@pytest.fixture
def install_encoder(db, restart, settings, tmp_path, monkeypatch):
    """Installs the stand-in encoder. install_encoder(seed) is then a release with other weights."""

    def install(seed):
        (folder := tmp_path / f"encoder-{seed}").mkdir(exist_ok=True)
        (folder / "model.json").write_text("{}")
        (folder / "weights.safetensors").write_text(str(seed))
        settings.STARTERS = settings.STARTERS | {"encoder": folder}

    def open_version(version, real=methods.for_queries):
        if version.kind == Method.DOC2VEC:
            return real(version)
        return Themes(int((versions.folder_of(version) / "weights.safetensors").read_text()))

    monkeypatch.setattr(methods, "for_sentences", open_version)
    monkeypatch.setattr(methods, "for_queries", open_version)
    monkeypatch.setattr(methods, "export", lambda attempt, version: None)
    install(0)
    return install


@pytest.fixture
def index(install_encoder, run_jobs):
    """index(): do search's waiting jobs, training aside."""
    return lambda **options: run_jobs(upkeep.INDEX, upkeep.REBUILD, **options)


@pytest.fixture
def sentences(index):
    """Two songs' sentences, indexed, by their text."""
    sad, other = make_song("旧车站", "林小禾", genre="rock", external_id="s1"), make_song("纸船", "阿远", genre="film")
    made = [make_sentence(sad, text, likes=10 * place) for place, text in enumerate(TEARS)]
    made += [make_sentence(other, text) for text in RAIN + OTHERS]
    index()
    return {sentence.text: sentence for sentence in made}
