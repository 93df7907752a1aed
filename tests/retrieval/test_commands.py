import json

import pytest
from django.core.management import CommandError, call_command

from corpus import cutting
from retrieval import methods
from retrieval.impressions import save_impression
from retrieval.query import Query
from retrieval.sentence_search import find_sentences
from tests.factories import make_person, make_sentence, make_song
from tests.retrieval.fakes import TEARS
from workspace import versions
from workspace.errors import Refusal


@pytest.fixture
def search(capsys):
    def run(*arguments):
        call_command("search", *arguments, "--json")
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


def test_each_query_gets_a_line_with_the_agreed_keys(sentences, search):
    first, second = search("听哭了", "下雨", "--top", "2", "--exclude-literal")
    assert (first["query"], second["query"]) == ("听哭了", "下雨")
    assert {(result["text"], result["song_id"]) for result in first["results"]} == {(text, "s1") for text in TEARS[:2]}
    assert 1 > first["results"][0]["score"] >= first["results"][1]["score"] > 0.5


def test_near_copies_are_folded_only_on_request(sentences, index, search):
    make_sentence(make_song(), "纸巾真的不够用了")
    index()
    assert search("纸巾不够用了")[0]["results"][1]["text"] == "纸巾真的不够用了"
    assert search("纸巾不够用了", "--fold-near-copies")[0]["results"][0]["folded"] == 1


def test_it_indexes_what_no_worker_has_and_gives_text_back_unchanged(install_encoder, search):
    make_sentence(make_song(), "聽哭了！！ 😭")
    assert [result["text"] for result in search("哭")[0]["results"]] == ["聽哭了！！ 😭"]


def test_a_model_that_cannot_be_had_is_one_clear_error(install_encoder, search, monkeypatch):
    def offline(version):
        raise Refusal("The base model cannot be downloaded.")

    monkeypatch.setattr(methods, "for_sentences", offline)
    make_sentence(make_song())
    with pytest.raises(CommandError, match="cannot be downloaded"):
        search("哭")


def test_it_ranks_songs_and_uses_saved_impressions(sentences, search):
    save_impression("催泪", Query("哭"), make_person("curator"))
    assert search("催泪", "--saved", "--songs")[0]["results"][0]["song"] == "旧车站"
    with pytest.raises(CommandError, match="No impression"):
        search("没有", "--saved")


def test_plain_output_holds_nothing_that_a_terminal_would_obey(restart, db, capsys):
    make_sentence(make_song(), "哭\x1b[2J\n了", likes=3)
    call_command("search", "哭", "--method", "exact")
    assert capsys.readouterr().out == "哭\n   1       3  哭 [2J 了  (纸船 · 示例歌手)\n"


def test_reindex_rebuilds_with_no_worker(sentences):
    call_command("reindex", "--rebuild")
    assert versions.live("meaning").number == 2


@pytest.fixture
def import_reviews(install_encoder, tmp_path, capsys):
    def run(*flags):
        (file := tmp_path / "纸船.txt").write_text("纸巾不够用了\n", encoding="utf-8")
        call_command("import_reviews", str(file), "--as-sentences", *flags)
        capsys.readouterr()

    return run


@pytest.mark.parametrize(("module", "name"), [(cutting, "_cuts"), (methods, "for_sentences")])
def test_importing_again_finishes_what_a_missing_model_stopped(import_reviews, monkeypatch, module, name):
    def offline(*arguments):
        raise Refusal("The base model cannot be downloaded.")

    with monkeypatch.context() as outage:
        outage.setattr(module, name, offline)
        with pytest.raises(CommandError, match="cannot be downloaded"):
            import_reviews("--wait")
    import_reviews("--wait")
    assert [result.sentence.text for result in find_sentences(Query("哭")).results] == ["纸巾不够用了"]


def test_the_first_search_cuts_the_reviews_that_no_worker_has(import_reviews, search):
    import_reviews()
    assert [result["text"] for result in search("哭")[0]["results"]] == ["纸巾不够用了"]


def test_a_search_says_how_many_reviews_it_could_not_see(sentences, import_reviews, capsys):
    import_reviews()
    call_command("search", "哭")
    assert "1 reviews are not cut" in capsys.readouterr().err
