import random

import pytest

from annotation.answering import Reply, answer
from annotation.queue import seated
from ranking import desk
from ranking.audits import outcome_of, start_audit
from tests.factories import make_person
from tests.ranking.fakes import LINES
from tests.ranking.looking import tip_of
from workspace.errors import Refusal


@pytest.fixture
def annotators(db):
    return [make_person("annotator"), make_person("annotator")]


def test_an_audit_holds_the_models_own_top_ten_in_shuffled_order(song, curator, annotators):
    desk.decide(tip_of(LINES[0]), "rejected", curator, "not_a_tip")
    random.seed(0)

    audit = start_audit("春季", annotators, 5, curator)

    texts = list(audit.campaign.items.order_by("position").values_list("sentence__text", flat=True))
    assert texts != LINES[:10]
    assert sorted(texts) == sorted(LINES[:10])


def test_a_tip_counts_only_if_two_annotators_say_yes(song, curator, annotators, client_for):
    audit = start_audit("春季", annotators, 5, curator)
    replies = {LINES[0]: [True, True], LINES[1]: [True, False], LINES[2]: [True], LINES[4]: [False, False]}
    for text, said in replies.items():
        for person, is_tip in zip(annotators, said, strict=False):
            with seated(audit.campaign_id, person) as seat:
                answer(seat, audit.campaign.items.get(sentence__text=text).pk, Reply(is_tip, int(is_tip)))

    outcome = outcome_of(audit)

    assert (outcome.judged, outcome.tips) == (3, 10)
    assert outcome.precision[:5] == pytest.approx([100, 50, 50, 50, 100 / 3])
    assert "33.3" in client_for(curator).get("/models/audits/").text


def test_an_audit_needs_two_annotators_and_some_tips(curator, annotators):
    with pytest.raises(Refusal, match="two annotators"):
        start_audit("春季", annotators[:1], 5, curator)
    with pytest.raises(Refusal, match="no tips yet"):
        start_audit("春季", annotators, 5, curator)
