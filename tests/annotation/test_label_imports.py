import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from annotation.criteria import numbers_in
from annotation.exchange.importing import submit_labels
from annotation.exchange.label_files import read_labels
from annotation.models import Answer, Campaign, Item
from annotation.verdicts import current_verdicts
from corpus.models import Review, Sentence, Song
from tests.factories import make_person, make_review, make_sentence, make_song
from workspace.errors import Refusal
from workspace.models import FilePart

pytestmark = pytest.mark.django_db

SONG = {"song_id": "s7", "song_name": "纸船", "singer_name": "示例歌手", "upvote": 4}
TABLE = "song,sentence,annotator,tip,criteria\n纸船,雨停了,甲,是,2|Humour\n纸船,雨停了,乙,no,3\n纸船,灯亮了,甲,,\n"


@pytest.fixture
def imported(run_jobs):
    def do(files, **mapping):
        job = submit_labels([read_labels(text.encode(), name) for name, text in files.items()], None, mapping)
        run_jobs("annotation.import")
        job.refresh_from_db()
        return job.result

    return do


def answers():
    rows = Answer.objects.values_list("item__sentence__text", "person__username", "is_tip", "criteria")
    return {(text, name): (is_tip, numbers_in(mask)) for text, name, is_tip, mask in rows}


def doccano(**labels):
    return "".join(
        json.dumps({"text": text, **SONG, "label": names, "Comments": []}) + "\n" for text, names in labels.items()
    )


def choices(control, *names):
    return {"from_name": control, "type": "choices", "value": {"choices": names}}


def test_a_table_of_answers_becomes_a_campaign_to_inspect(imported):
    result = imported({"a.csv": TABLE})
    assert answers() == {("雨停了", "甲"): (True, [2, 7]), ("雨停了", "乙"): (False, [])}
    assert [(skip["row"], skip["template"]) for skip in result["skipped_rows"]] == [(4, "Nobody has labelled it.")]
    assert (Item.objects.get().state, Campaign.objects.get().kind) == ("split", "imported")
    assert (Song.objects.get().review_count, FilePart.objects.count()) == (1, 0)


def test_song_ids_are_read_as_they_are_in_a_file_of_reviews(imported):
    known = make_song("纸船", external_id="17")

    imported({"a.csv": "song_id,song,sentence,tip\n17.0,纸船,雨停了,no\nNULL,晚风,灯亮了,no\nNULL,早安,天晴了,no\n"})

    assert known.sentences.get().text == "雨停了"
    assert set(Song.objects.values_list("external_id", "title")) == {("17", "纸船"), ("", "晚风"), ("", "早安")}


def test_importing_labels_twice_stores_each_once(imported):
    assert [imported({"a.csv": TABLE})["changed"] for _ in range(2)] == [2, 0]
    assert [model.objects.count() for model in (Song, Sentence, Campaign, Item, Answer)] == [1, 1, 1, 1, 2]


def test_label_studio_gives_an_answer_for_each_annotation_that_was_not_cancelled(imported):
    done = [
        {"completed_by": 1, "result": [choices("is_tip", "Good"), choices("criteria", "C2", "1")]},
        {"completed_by": {"id": 2, "email": "b@example.invalid"}, "result": [choices("is_tip", "no")]},
        {"completed_by": 3, "result": [choices("is_tip", "yes")], "was_cancelled": True},
    ]
    tasks = [{"data": {"text": "雨停了", **SONG}, "annotations": done}, {"data": {"text": "灯亮了"}, "annotations": []}]
    files = {"project.json": json.dumps(tasks)}
    with pytest.raises(Refusal, match="Say what these labels mean: C2, Good"):
        imported(files)
    assert imported(files, C2="2", Good="yes")["skipped"] == 1
    assert answers() == {("雨停了", "Label Studio 1"): (True, [1, 2]), ("雨停了", "b@example.invalid"): (False, [])}
    assert list(Review.objects.values_list("song__external_id", "song__singer", "likes")) == [("s7", "示例歌手", 4)]


def test_doccano_files_are_each_one_annotators_and_may_come_one_by_one(imported):
    imported({"甲.jsonl": doccano(雨停了=["C2", "yes"], 灯亮了=["yes", "no"], 风起了=[])}, C2="2")
    imported({"乙.jsonl": doccano(雨停了=["C2", "later"])}, C2="2", later="ignore")
    assert answers() == {("雨停了", "甲"): (True, [2]), ("雨停了", "乙"): (True, [2])}
    assert list(current_verdicts().values_list("is_tip", "criteria")) == [(True, 2)]


def test_a_label_that_could_answer_either_question_is_asked_about(imported):
    with pytest.raises(Refusal, match="mean: 1"):
        imported({"甲.jsonl": doccano(雨停了=["1"], 灯亮了=["0"])})


def test_a_file_cannot_answer_for_someone_who_has_an_account(imported):
    member = make_person("annotator", name="甲")
    imported({"a.csv": TABLE})
    author = Answer.objects.get(is_tip=True).person
    assert (author != member, author.username, author.is_active) == (True, "甲 (imported)", False)


def test_labels_attach_to_the_songs_and_sentences_that_are_there(imported):
    song = make_song("纸船")
    sentence = make_sentence(song, "雨停了", before="那天，")
    uncut = make_review(song, "灯亮了")
    imported({"a.csv": "song,sentence,tip\n纸船,雨停了,1\n纸船,灯亮了,0\n"})
    assert current_verdicts().get(is_tip=True).sentence == sentence
    assert current_verdicts().get(is_tip=False).sentence.review == uncut
    assert (Review.objects.filter(is_cut=True).count(), Song.objects.get().review_count) == (2, 2)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "song,sentence\n纸船,雨停了\n", "columns: tip"),
        ("a.json", '[{"data": {"text": "a"}, "annotations": [7, {"result": 3}]}, null]', "Nobody has labelled"),
        ("a.jsonl", '{"label": ["yes"]}\n{"label": []}\n', "no text"),
    ],
)
def test_a_file_without_labels_is_refused_on_the_page(client_for, name, text, message):
    fields = {"uploads": SimpleUploadedFile(name, text.encode()), "campaign": "外部"}
    assert message in client_for("inspector").post("/dataset/import/", fields).text
    assert not Song.objects.exists()


def test_an_inspector_maps_label_names_in_the_browser(page_for, run_jobs):
    page = page_for("inspector")
    page.goto("/dataset/import/")
    files = {"甲.jsonl": doccano(雨停了=["C8", "好"]), "乙.jsonl": doccano(雨停了=["no"])}
    page.set_input_files(
        "#id_uploads", [{"name": n, "mimeType": "text/plain", "buffer": t.encode()} for n, t in files.items()]
    )
    page.click("#send")
    expect(page.get_by_label("C8")).to_have_value("8")
    page.get_by_label("好").select_option("yes")
    page.click("#send")
    expect(page.locator(".job")).to_contain_text("Queued", timeout=30_000)
    run_jobs("annotation.import")
    expect(page.locator(".figure")).to_have_text(["2", "2", "0"])
    assert answers() == {("雨停了", "甲"): (True, [8]), ("雨停了", "乙"): (False, [])}
