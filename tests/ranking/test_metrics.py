from ranking.engine.metrics import distinct, precision_at


def test_a_missing_tip_counts_as_wrong():
    assert precision_at([True, False, True], 1) == 1
    assert precision_at([True, False, True], 10) == 0.2


def test_distinct_counts_no_pair_across_two_tips():
    tips = [["夏天", "的", "风"], ["夏天", "的", "雨"]]

    assert distinct(tips, 1) == 4 / 6
    assert distinct(tips, 2) == 3 / 4
