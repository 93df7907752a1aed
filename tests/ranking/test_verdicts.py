from annotation.campaigns import create_campaign
from annotation.inspection import exclude
from annotation.verdicts import Label, import_verdicts
from ranking import desk
from tests.factories import make_person, make_sentence
from tests.ranking.fakes import LINES
from tests.ranking.looking import listed, tip_of

PLAIN = "今天中午吃了面条"


def judge(sentence, is_tip):
    import_verdicts([Label(sentence, is_tip, 0b1000000 if is_tip else 0)], None)


def test_a_sentence_judged_a_tip_is_proposed_at_once_and_survives_the_next_ranking(song, add_reviews):
    judge(make_sentence(song, PLAIN), True)
    assert listed(song) == [*LINES[:10], PLAIN]

    add_reviews(song, ["又来听了一遍"])

    assert listed(song) == [*LINES[:9], PLAIN]
    assert (tip_of(PLAIN).origin, round(tip_of(PLAIN).style, 2)) == ("verdict", 0.05)


def test_a_sentence_judged_no_tip_is_replaced_and_stays_out_under_any_copy(song, add_reviews):
    judge(make_sentence(song, LINES[0]), False)
    judge(make_sentence(song, LINES[11]), False)
    assert listed(song) == [LINES[10], *LINES[1:10]]

    add_reviews(song, [f"再说一次。{LINES[0]}"])

    assert listed(song) == LINES[1:11]
    assert desk.propose_next(song).text == LINES[12]


def test_a_verdict_does_not_overturn_a_curators_decision(song, curator):
    approved = desk.decide(tip_of(LINES[0]), "approved", curator)
    rejected = desk.decide(tip_of(LINES[1]), "rejected", curator, "too_similar")

    judge(approved.sentence, False)
    judge(rejected.sentence, True)

    assert [tip_of(line).state for line in LINES[:2]] == ["approved", "rejected"]


def test_the_models_near_copy_gives_way_to_the_teams_tip(song):
    judge(make_sentence(song, LINES[0][3:]), True)

    assert listed(song) == [LINES[10], *LINES[1:10], LINES[0][3:]]


def test_a_proposal_leaves_with_the_verdict_that_brought_it(song):
    sentence = make_sentence(song, PLAIN)
    judge(sentence, True)

    judge(sentence, None)

    assert PLAIN not in listed(song)


def test_a_sentence_that_an_inspector_excludes_is_replaced_under_any_copy(song):
    inspector = make_person("inspector")
    sentences = [make_sentence(song, LINES[0])]
    item = create_campaign("清理", [make_person("annotator")], inspector, sentences=sentences).items.get()

    exclude(item, item.version, inspector)
    judge(make_sentence(song, f"{LINES[0]}。"), True)

    assert listed(song) == [LINES[10], *LINES[1:10]]
