import io
import json
import random

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from annotation import answering, blindness, guidelines, inspection
from annotation.models import Answer, Campaign, Item
from tests.annotation.teams import make_team

pytestmark = pytest.mark.django_db

HEADER = "song,sentence,annotator,tip,criteria\n"
UNEQUAL = ["y y y", "n n n", "y y n", "n n n", "y n s", "y n -", "y s s", "s s s"]


@pytest.fixture
def command(tmp_path):
    def run(content, *flags):
        path, out = tmp_path / "answers.csv", io.StringIO()
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        call_command("agreement", path, *flags, stdout=out, stderr=io.StringIO())
        return json.loads(out.getvalue()) if "--json" in flags else out.getvalue()

    return run


def page(client_for, team, **query):
    return client_for(team.inspector).get(reverse("annotation:agreement", args=[team.campaign.pk]), query)


def test_items_with_one_two_and_three_answers_and_skips_follow_the_rule(client_for):
    team = make_team(items=8, annotators=3)
    team.label(*UNEQUAL)

    kappa = team.agreement().summary.kappa

    assert (kappa.value, kappa.items) == (pytest.approx(0.1), 6)
    assert '<p id="kappa" class="figure">0.10</p>' in page(client_for, team).text


@pytest.mark.parametrize(
    ("answers", "reason"),
    [
        ([], "No item has two answers"),
        (["n n", "n n"], "Every answer is no"),
        (["y1 y1", "n n"], "Nobody has ticked it"),
    ],
)
def test_the_page_says_undefined_and_why_and_never_nan(client_for, answers, reason):
    team = make_team()
    team.label(*answers)

    text = page(client_for, team).text

    assert "Undefined" in text
    assert reason in text
    assert not {"nan", "none", "inf"} & set(text.lower().replace(">", " ").replace("<", " ").replace('"', " ").split())


def test_an_edit_counts_until_its_author_has_seen_the_others_answers():
    team = make_team()
    blind, seen, _ = team.label("y n", "y n", "n n")
    blindness.reveal(team.people[1], seen)

    team.revise(1, blind, "y")
    kappa = team.agreement().summary.kappa
    team.revise(1, seen, "y")

    assert kappa.value == pytest.approx(1 / 3)
    assert team.agreement().summary.kappa == kappa
    assert team.states == ["agreed"] * 3


def test_an_edit_that_follows_an_inspectors_verdict_cannot_raise_kappa():
    team = make_team()
    split, *_ = team.label("y n", "y y", "n n")
    inspection.give_verdict(split, split.version, team.inspector, is_tip=True, criteria=1)
    inspection.make_example(split, split.version, team.inspector)

    assert team.revise(1, split, "y").is_tip
    assert team.agreement().summary.kappa.value == pytest.approx(1 / 3)


def test_kappa_is_given_by_genre():
    team = make_team(items=2, songs=2, genres=["rock", ""])
    team.label("y y", "n n", "y n", "n y")

    assert [(name, kappa.value) for name, kappa in team.agreement().genres] == [
        ("Unknown genre", -1),
        ("Rock and roll", 1),
    ]


def test_kappa_over_time_breaks_where_the_guidelines_changed(client_for):
    team = make_team(items=4)
    team.label("y n", "n y")
    guidelines.edit_guidelines(team.campaign, team.inspector, text="新", examples={}, change="讲清了场景")
    assert team.agreement().edited_since
    team.label("", "", "y y", "n n")

    figures = team.agreement()

    assert [(period.kappa.value, bool(period.edition)) for period in figures.periods] == [(-1, False), (1, True)]
    assert not figures.edited_since
    assert "讲清了场景" in page(client_for, team).text


def test_a_least_sure_campaign_is_measured_on_its_random_share():
    team = make_team(items=4)
    items = team.label("y y", "n n", "y n", "n y")
    Item.objects.filter(pk__in=[item.pk for item in items[2:]]).update(drawn="least_sure")
    Campaign.objects.update(is_least_sure=True)

    assert team.agreement().summary.kappa.value == 1
    assert team.agreement(all_items=True).summary.kappa.value == 0


def test_the_live_page_is_redrawn_only_when_an_answer_has_changed(client_for):
    team = make_team()
    (item, *_), client = team.label("y n"), client_for(team.inspector)
    url, stamp = reverse("annotation:agreement", args=[team.campaign.pk]), page(client_for, team).context["stamp"]

    assert client.get(url, {"seen": stamp}, headers={"HX-Request": "true"}).status_code == 204
    team.act(0, answering.undo, item.pk)
    assert client.get(url, {"seen": stamp}, headers={"HX-Request": "true"}).status_code == 200


def test_the_command_gives_the_pages_figures_for_an_export(client_for, command):
    team, chance = make_team(items=20, annotators=4, answers=3), random.Random(0)
    items = team.label(*(" ".join(chance.choices(["n", "n", "y1", "y15", "y6", "s"], k=4)) for _ in range(20)))
    revised = Answer.objects.filter(standing="counted", item__answered=3).first()
    blindness.reveal(revised.person, revised.item)
    team.revise(team.people.index(revised.person), revised.item, "n" if revised.is_tip else "y")
    Item.objects.filter(pk=items[-1].pk).update(drawn="least_sure")
    Campaign.objects.update(is_least_sure=True)
    export = client_for(team.inspector).get(reverse("annotation:export"), {"what": "answers", "format": "csv"})

    figures = command(export.getvalue(), "--json")

    expected = team.agreement().summary.as_json()
    assert Answer.objects.filter(standing="surplus").exists()
    assert figures.pop("annotators") == [pytest.approx(row) for row in expected.pop("annotators")]
    assert figures.pop("observed") == pytest.approx(expected.pop("observed"))
    assert figures == expected


def test_the_command_reads_any_spelling_and_tells_songs_apart(command):
    words = {"y": ["yes", "1", "是"], "n": ["no", "FALSE", "否"], "s": ["", "skip", ""]}
    ticks = ['"1,5"', "Humour", "感官意境|2"]
    rows = [
        f"歌{number % 2},第{number // 2}句,{'甲乙丙'[who]},{words[said][who]},{ticks[who]}\n"
        for number, row in enumerate(UNEQUAL)
        for who, said in enumerate(row.split())
        if said != "-"
    ]

    figures = command((HEADER + "".join(rows + rows[:1])).encode("gb18030"), "--json")

    assert (figures["kappa"], figures["items"], figures["answers"]) == (pytest.approx(0.1), 6, 17)
    assert figures["low"] < 0.1 < figures["high"]


@pytest.mark.parametrize("plain_rows", [0, 4])
def test_the_command_reads_a_list_of_criteria_typed_without_quotes(command, plain_rows):
    rows = "歌,句,甲,yes,1,5\n歌,句,乙,yes,1, Humour\n" + "".join(f"歌,第{n}句,甲,no,\n" for n in range(plain_rows))

    figures = command(HEADER + rows, "--json")

    assert [criterion["ticks"] for criterion in figures["criteria"]] == [2, 0, 0, 0, 1, 0, 1, 0]


def test_the_command_tells_apart_two_singers_songs_of_one_title(command):
    rows = "纸船,好听,甲,yes,阿南\n纸船,好听,乙,yes,阿南\n纸船,好听,甲,no,阿北\n纸船,好听,乙,no,阿北\n"

    figures = command("song,sentence,annotator,tip,singer,song_id\n" + rows.replace("\n", ",NULL\n"), "--json")

    assert (figures["kappa"], figures["items"]) == (1, 2)


def test_the_command_gives_null_or_a_reason_where_kappa_is_undefined(command):
    table = HEADER + "歌,句,甲,no,\n歌,句,乙,no,\n"

    assert {name: command(table, "--json")[name] for name in ["kappa", "low", "high", "items"]} == {
        "kappa": None,
        "low": None,
        "high": None,
        "items": 1,
    }
    assert "undefined, because every answer is no" in command(table)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("song,sentence,tip\n歌,句,yes\n", "columns: annotator"),
        ("song,sentence,annotator\n歌,句,甲\n", "columns: tip"),
        (HEADER + "歌,句,甲,yes,1\n歌,句,乙,maybe,\n", "Row 3: “maybe” is neither"),
        (HEADER + "歌,句,甲,yes,9\n", "Row 2: “9” is not a criterion"),
        (HEADER + "歌,句,,yes,1\n", "Row 2 has no sentence or no annotator"),
        (HEADER + "歌,句,甲,no,\n歌,句,乙,no,\n歌,前半,后半,甲,yes,1\n", "Row 4: It has more cells"),
    ],
)
def test_the_command_names_what_it_cannot_read(command, table, message):
    with pytest.raises(CommandError, match=message):
        command(table)
