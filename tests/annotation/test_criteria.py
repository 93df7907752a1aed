import pytest

from annotation import criteria
from workspace.errors import Refusal


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("", []),
        ("3", [3]),
        ("3.0", [3]),
        ("1;5|8, 2", [1, 2, 5, 8]),
        ("１，７；", [1, 7]),
        ("singer or lyricist; HUMOUR", [1, 7]),
        ("Philosophy and inspiration|歌手ci作者相关、场景意境", [1, 6, 8]),
        ("2;2", [2]),
    ],
)
def test_criteria_are_read_by_number_name_or_category(text, numbers):
    assert criteria.numbers_in(criteria.parse_criteria(text)) == numbers


@pytest.mark.parametrize("text", ["0", "9", "1;sad", "12"])
def test_an_unknown_criterion_is_refused(text):
    with pytest.raises(Refusal, match="not a criterion"):
        criteria.parse_criteria(text)


def test_every_set_of_criteria_survives_its_mask():
    assert [criteria.to_mask(criteria.numbers_in(mask)) for mask in range(256)] == list(range(256))


def test_q1_is_read_in_every_documented_spelling():
    assert {criteria.parse_tip(text) for text in ["yes", " Yes", "1", "1.0", "TRUE", "是"]} == {True}
    assert {criteria.parse_tip(text) for text in ["no", "NO ", "0", "0.0", "False", "否"]} == {False}
    with pytest.raises(Refusal, match="neither yes nor no"):
        criteria.parse_tip("0.5")


def test_a_no_keeps_no_criteria_and_a_yes_needs_them():
    assert criteria.checked_mask(False, 0b101) == 0
    assert criteria.checked_mask(True, 0b10001, both_aspects=True) == 0b10001
    with pytest.raises(Refusal, match="at least one"):
        criteria.checked_mask(True, 0)
    with pytest.raises(Refusal, match="one style criterion"):
        criteria.checked_mask(True, 0b11, both_aspects=True)
