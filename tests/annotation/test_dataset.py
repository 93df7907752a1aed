import pytest
from django.urls import reverse

from annotation.dataset import dataset_verdicts, tally
from annotation.exchange.importing import submit_labels
from annotation.exchange.label_files import read_labels
from annotation.verdicts import Label, current_verdicts, import_verdicts
from corpus.files.writers import write_xlsx
from tests.factories import make_person, make_sentence, make_song

pytestmark = pytest.mark.django_db


def test_the_papers_tables_are_drawn_for_the_teams_labels(client_for):
    rock, film = make_song(genre="rock"), make_song(genre="film")
    labels = [
        Label(make_sentence(film, "片尾曲响起", before="散场了，"), True, 0b1000),
        Label(make_sentence(rock, "鼓点落在心口上", before="现场太燃了，"), True, 0b10001),
        Label(make_sentence(rock, "好听好听好"), False),
        Label(make_sentence(rock, "说不上来呀呀"), None),
        Label(make_sentence(make_song(is_sample=True)), True, 1),
    ]
    import_verdicts(labels, None)
    client = client_for("inspector")

    genres, whole = tally(dataset_verdicts(client.person))
    shares = client.get(reverse("annotation:dataset")).context["shares"]

    assert [(g.name, g.review_length, g.tip_length) for g in genres] == [
        ("Rock and roll", 8, 7),
        ("Film and television", 9, 5),
    ]
    assert (whole.tips, whole.not_tips, whole.undecided, whole.review_length) == (2, 1, 1, 8.25)
    assert {name[0]: [cell.value for cell in cells] for name, cells, total in shares if total} == {
        "1": [25, 0],
        "4": [0, 50],
        "5": [25, 0],
    }


def test_mtips_layout_imports_as_verdicts_with_halves_and_conflicts_undecided(run_jobs):
    header = ["song_id", "song_name", "singer_name", "candidate tip", "upvote", "label", "category"]
    rows = [
        ("像冬天的被子", 1, "感官意境"),
        ("像冬天的被子", 1, "个人场景意境"),
        (666666, 0, ""),
        ("说不上来", 0.5, ""),
        ("前后不一", 1, "搞笑幽默"),
        ("前后不一", 0, ""),
    ]
    workbook = b"".join(write_xlsx(header, (["song_1", 2129, "示例歌手", text, 3, *label] for text, *label in rows)))

    for _ in range(2):
        submit_labels([read_labels(workbook, "dataset.xlsx")], make_person("inspector"), mapping={}, campaign="MTips")
        run_jobs("corpus.import", "annotation.import")

    assert sorted(current_verdicts().values_list("sentence__text", "is_tip", "criteria")) == sorted(
        [("像冬天的被子", True, 0b110000), ("666666", False, 0), ("说不上来", None, 0), ("前后不一", None, 0)]
    )
