import pytest
from django.db.models import ProtectedError

from retrieval import impressions
from retrieval.models import Impression
from retrieval.query import Query
from tests.factories import make_person
from tests.retrieval.fakes import RAIN, TEARS, texts_found
from workspace.errors import Conflict, Refusal


@pytest.fixture
def curator(db):
    return make_person("curator")


@pytest.fixture
def saved(sentences, curator):
    marks = {sentences[RAIN[0]].pk: True, sentences[TEARS[0]].pk: False, 10**9: True}
    return impressions.save_impression(" 湿漉漉 ", Query("哭雨", marks=marks), curator)


def next_for(impression):
    return texts_found(impression=impression, exclude_marked=True, top=1)[0]


def test_a_saved_impression_keeps_its_marks_and_learns_from_a_colleagues(saved, sentences):
    assert (saved.name, saved.marks.count(), next_for(saved)) == ("湿漉漉", 2, RAIN[1])
    colleague = make_person("curator")
    impressions.mark(saved, sentences[RAIN[0]], False, colleague)
    impressions.mark(saved, sentences[TEARS[0]], True, colleague)
    assert next_for(saved) in TEARS
    impressions.mark(saved, sentences[RAIN[0]], None, colleague)
    assert list(saved.marks.values_list("fits", "person")) == [(True, colleague.pk)]


def test_it_outlives_a_change_of_encoder(saved, install_encoder, index):
    install_encoder(1)
    next_for(saved)
    index()
    assert next_for(saved) == RAIN[1]


def test_a_name_is_used_once(saved, curator):
    with pytest.raises(Conflict):
        impressions.save_impression("湿漉漉", Query("雨"), curator)
    other = impressions.save_impression("另一个", Query("雨"), curator)
    with pytest.raises(Conflict):
        impressions.rename(other, "湿漉漉", curator)
    impressions.rename(other, "另一个", curator)
    impressions.rename(saved, "雨天", curator)
    assert set(Impression.objects.values_list("name", flat=True)) == {"雨天", "另一个"}


@pytest.mark.parametrize(("name", "words"), [(" ", "雨"), ("长" * 101, "雨"), ("雨天", "")])
def test_it_needs_a_name_and_words(curator, name, words):
    with pytest.raises(Refusal):
        impressions.save_impression(name, Query(words), curator)


def test_marking_a_deleted_impression_is_a_conflict(saved, sentences, curator):
    impressions.delete_impression(Impression.objects.get(), curator)
    with pytest.raises(Conflict):
        impressions.mark(saved, sentences[RAIN[1]], True, curator)


def test_a_marked_sentence_is_someones_work(saved, sentences):
    with pytest.raises(ProtectedError):
        sentences[RAIN[0]].delete()
