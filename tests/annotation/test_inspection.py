import pytest

from annotation import answering, gold, inspection
from annotation.guidelines import guidelines_of
from annotation.models import Answer
from annotation.signals import retirement_changed, verdicts_changed
from annotation.verdicts import Label, import_verdicts, training_verdicts
from tests.annotation.teams import fresh, label_of, make_team
from tests.factories import make_person, make_sentence
from workspace.errors import Conflict, Refusal

pytestmark = pytest.mark.django_db


def decide(team, item, is_tip=True, criteria=0b100):
    inspection.give_verdict(item, item.version, team.inspector, is_tip=is_tip, criteria=criteria, note="有画面")
    return item


def test_a_verdict_changes_neither_the_answers_nor_kappa():
    team = make_team()
    item, *_ = team.label("y n", "y y", "n n")
    answers, kappa = list(Answer.objects.values()), team.agreement().summary.kappa

    decide(team, item)

    assert (fresh(item).state, label_of(item)) == ("decided", (True, [3]))
    assert (list(Answer.objects.values()), team.agreement().summary.kappa) == (answers, kappa)


@pytest.mark.parametrize(
    "change", [lambda team, item: decide(team, item), lambda team, item: team.revise(1, item, "n", reason="再想想")]
)
def test_an_inspector_cannot_decide_what_changed_after_they_saw_it(change):
    team = make_team(items=1)
    (seen,) = team.label("y n")
    change(team, fresh(seen))
    before = label_of(seen)

    with pytest.raises(Conflict):
        inspection.give_verdict(seen, seen.version, make_person("inspector"), is_tip=False)
    assert label_of(seen) == before


@pytest.mark.parametrize(
    ("answers", "state"), [("y n", "split"), ("y y", "reopened"), ("y -", "open"), ("y s", "stuck")]
)
def test_reopening_withdraws_the_verdict_and_returns_the_item_to_whoever_must_act(answers, state):
    team = make_team(items=1)
    item = decide(team, *team.label(answers))

    inspection.reopen(item, item.version, team.inspector)

    assert (team.states, label_of(item)) == ([state], None)
    assert item.verdicts.exclude(withdrawn_at=None).filter(note="有画面").count() == 1


def test_an_inspectors_verdict_outranks_a_later_import_which_returns_when_it_is_withdrawn():
    team = make_team(items=1)
    item = decide(team, *team.label("y n"))

    assert [import_verdicts([Label(item.sentence, False)], None) for _ in range(2)] == [1, 0]
    assert label_of(item) == (True, [3])
    inspection.reopen(item, item.version, team.inspector)
    assert label_of(item) == (False, [])


def test_sample_and_undecided_labels_are_never_trained_on():
    real, sample = make_team(items=2), make_team(items=1, is_sample=True)
    kept, undecided = real.label("y y")
    sample.label("y y")
    import_verdicts([Label(undecided.sentence, None)], None)

    assert [verdict.sentence for verdict in training_verdicts()] == [kept.sentence]
    kept.song.is_sample = True
    kept.song.save()
    assert not training_verdicts().exists()


def test_a_flagged_sentence_is_cut_again_and_its_pieces_are_dealt_to_everyone():
    team = make_team(items=1)
    sentence = make_sentence(team.items[0].song, "雨停了我还在听", before="今天加班。", after="，不想回家")
    item = team.campaign.items.create(sentence=sentence, song=sentence.song, position=0, wanted=2)
    team.act(0, answering.flag, item.pk, "两句连在一起")
    team.work(1)

    new = inspection.recut(item, fresh(item).version, team.inspector, ["雨停了", "我还在听，不想回家"])

    assert [piece.sentence.in_review for piece in new] == [
        ("今天加班。", "雨停了", "我还在听，不想回家"),
        ("今天加班。雨停了", "我还在听，不想回家", ""),
    ]
    old = fresh(item)
    assert (old.state, old.sentence.is_retired, old.sentence.text) == ("excluded", True, "雨停了我还在听")
    assert team.work(1) == [piece.pk for piece in new]


def test_a_new_cut_must_be_the_reviewers_own_words():
    team = make_team(items=1)
    (item,) = team.items

    with pytest.raises(Refusal, match="not in the review"):
        inspection.recut(item, item.version, team.inspector, ["下班路上", "我编的"])
    assert (team.states, fresh(item).sentence.is_retired) == (["open"], False)


def test_an_excluded_sentence_loses_its_label_tells_the_other_apps_and_can_come_back():
    team = make_team(items=1)
    (item,) = team.label("y y")
    heard = []

    def listen(signal, sentence_ids, song_ids, **_):
        heard.append((signal, sentence_ids, song_ids))

    for signal in (verdicts_changed, retirement_changed):
        signal.connect(listen)
    inspection.exclude(item, item.version, team.inspector)

    assert label_of(item) is None
    assert heard == [(signal, [item.sentence_id], [item.song_id]) for signal in (retirement_changed, verdicts_changed)]
    inspection.reopen(item, item.version, team.inspector)
    assert (team.states, fresh(item).sentence.is_retired) == (["reopened"], False)


def test_an_item_that_is_sent_back_is_dealt_to_those_who_passed():
    team = make_team(items=1)
    (item,) = team.label("s s")

    inspection.send_back(item, item.version, team.inspector)

    assert team.take(0) == team.take(1) == [item.pk]


def test_a_verdict_becomes_an_example_under_its_criterion():
    team = make_team(items=2)
    tip, other = team.label("y n", "n n")

    for item in (decide(team, tip), other, other):
        inspection.make_example(item, item.version, team.inspector)

    examples = guidelines_of(team.campaign).examples
    assert (examples["3"][1:], examples["0"][2:]) == ([tip.sentence.text], [other.sentence.text])


def test_a_gold_item_cannot_be_an_example():
    team = make_team(items=1)
    (item,) = team.label("y y")
    gold.set_gold(item, item.version, team.inspector, True)

    with pytest.raises(Refusal, match="give its answer away"):
        inspection.make_example(item, item.version, team.inspector)


def test_the_discussion_opens_to_an_items_own_annotators_once_it_is_complete():
    team = make_team(items=1, annotators=3, answers=2)
    (item,) = team.label("y")
    with pytest.raises(Refusal, match="once it is complete"):
        inspection.comment(item, team.people[0], "我觉得是")

    team.answer(1, item, "n")

    assert [inspection.may_discuss(person, fresh(item)) for person in team.people] == [True, True, False]
