import io
import json
import zipfile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.campaigns import create_campaign
from annotation.exchange.exports import TABLES, answer_table, splits_archive, verdict_table
from annotation.exchange.importing import submit_labels
from annotation.exchange.label_files import read_labels
from annotation.inspection import exclude
from annotation.models import Campaign, Verdict
from annotation.stats.summary import summarise
from annotation.stats.table import read_answers
from corpus.files.reviews import Choices, read_reviews
from corpus.files.writers import FORMATS
from corpus.importing.submitting import submit_reviews
from corpus.models import Sentence, Song
from tests.annotation.teams import Team, make_team
from tests.factories import make_person

pytestmark = pytest.mark.django_db


def records(table):
    header, rows = table
    return [dict(zip(header, row, strict=True)) for row in rows]


def written(kind, table):
    return b"".join(FORMATS[kind].write(*table))


def import_labels(data, name, run_jobs):
    submit_labels([read_labels(data, name)], None, {})
    run_jobs("annotation.import")


@pytest.fixture
def awkward_team(run_jobs):
    """Three people have labelled sentences that were imported twice and are hard to export."""
    rows = rb'[{"song":"1874","text":"=1+1 \u96e8\ud83d","likes":3},{"song":"1874","text":"a,\"b\"\u0000\nc"}]'
    for _ in range(2):
        submit_reviews(read_reviews(rows, "a.json", Choices(as_sentences=True)), "a.json", None)
        run_jobs("corpus.import")
    run_jobs("corpus.cut")
    people, inspector = [make_person("annotator") for _ in range(3)], make_person("inspector")
    sentences = Sentence.objects.order_by("text")
    team = Team(create_campaign("第一轮", people, inspector, sentences=sentences), people, inspector)
    team.label("y25 y25 y2", "n n n")
    return team


def test_imported_twice_and_labelled_three_times_each_item_is_exported_once(awkward_team):
    verdicts = records(verdict_table(awkward_team.inspector))
    assert sorted((row["sentence"], row["tip"], row["criteria"]) for row in verdicts) == [
        ("=1+1 雨", "yes", [2, 5]),
        ('a,"b"\nc', "no", []),
    ]
    assert len(records(answer_table(awkward_team.inspector))) == 6


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("what", TABLES)
def test_an_export_imports_into_an_empty_workspace_as_the_same_labels(awkward_team, run_jobs, what, kind):
    def labels():
        found = records(TABLES[what](awkward_team.inspector, None))
        ours = {"campaign", "item_id", "song_id", "source", "annotator"}
        return sorted(str({key: value for key, value in row.items() if key not in ours}) for row in found)

    before, data = labels(), written(kind, TABLES[what](awkward_team.inspector, None))
    Campaign.objects.all().delete()
    Song.objects.all().delete()
    import_labels(data, f"labels.{kind}", run_jobs)
    assert (labels(), len(before)) == (before, 6 if what == "answers" else 2)


def test_an_export_imported_where_it_came_from_adds_no_sentence(awkward_team, run_jobs):
    import_labels(written("xlsx", TABLES["mtips"](awkward_team.inspector, None)), "a.xlsx", run_jobs)
    assert (Song.objects.count(), Sentence.objects.count()) == (1, 2)


def test_mtips_layout_goes_in_and_out(run_jobs):
    header = "song_id,song_name,singer_name,candidate tip,upvote,label,category\r\n"
    kept = "s1,纸船,甲,雨停了,2,1,感官意境\r\ns1,纸船,甲,灯亮了,0,0.5,\r\ns1,纸船,甲,打卡,9,0,\r\n"
    conflict = "s1,纸船,甲,风起了,1,1,搞笑幽默\r\ns1,纸船,甲,风起了,1,0,\r\n"
    import_labels((header + kept + conflict).encode(), "a.csv", run_jobs)
    exported = written("csv", TABLES["mtips"](make_person("inspector"), None)).decode("utf-8-sig")
    assert exported == header + kept + "s1,纸船,甲,风起了,1,0.5,\r\n"


def test_agreement_in_exported_answers_is_the_campaigns():
    team = make_team(items=4, annotators=3)
    team.label("y y y", "n n n", "y y n", "n n n")
    table = read_answers(written("csv", answer_table(team.inspector, team.campaign)))
    assert summarise(table.ratings, table.names).kappa.value == pytest.approx(23 / 35)


@pytest.mark.parametrize("query", ["what=verdicts", "what=answers", "what=mtips", "what=splits"])
def test_an_inspector_who_may_still_answer_an_item_gets_nothing_about_it(client_for, query):
    team = make_team(items=2, roles=["inspector"])
    answered, still_open = team.label("y y", "- y")
    Verdict.objects.create(sentence=still_open.sentence, is_tip=True, source=Verdict.Source.IMPORTED)

    def text_for(person):
        data = client_for(person).get(f"/dataset/export/?{query}&format=jsonl").getvalue()
        return (zipfile.ZipFile(io.BytesIO(data)).read("train.jsonl") if "splits" in query else data).decode()

    assert still_open.sentence.text in text_for(team.inspector)
    assert answered.sentence.text in text_for(team.people[0])
    assert still_open.sentence.text not in text_for(team.people[0])
    assert client_for(team.people[1]).get(f"/dataset/export/?{query}").status_code == 403


@pytest.mark.parametrize(("songs", "splits"), [(1, ["train"]), (3, ["train", "validation", "test"])])
def test_splits_share_no_song_and_none_is_empty(songs, splits):
    team = make_team(items=2, songs=songs, annotators=1)
    team.work(0, "y2")
    archive = zipfile.ZipFile(io.BytesIO(b"".join(splits_archive(team.inspector))))
    assert archive.namelist() == ["README.md", *(f"{split}.jsonl" for split in splits)]
    rows = [[json.loads(line) for line in archive.open(f"{split}.jsonl")] for split in splits]
    assert [(len(split), len({row["song_id"] for row in split})) for split in rows] == [(2, 1)] * songs
    assert (rows[0][0]["label"], rows[0][0]["criteria"]) == (1, [2])


@pytest.mark.parametrize("what", TABLES)
def test_queries_do_not_grow_with_the_rows(what):
    def queries(songs):
        team = make_team(items=2, songs=songs, annotators=1)
        team.work(0)
        with CaptureQueriesContext(connection) as captured:
            assert len(records(TABLES[what](team.inspector, team.campaign))) == 2 * songs
        return len(captured)

    assert queries(1) == queries(5)


def test_a_sentence_excluded_in_one_campaign_is_not_exported_from_another():
    team = make_team(items=2)
    kept, excluded = team.label("y y", "y y")
    elsewhere = create_campaign("第二轮", team.people, None, sentences=[excluded.sentence]).items.get()

    exclude(elsewhere, elsewhere.version, team.inspector)

    assert [row["sentence"] for row in records(verdict_table(team.inspector, team.campaign))] == [kept.sentence.text]
