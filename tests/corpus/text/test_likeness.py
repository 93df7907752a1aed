import pytest

from corpus.text.likeness import alike


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("灯塔还亮着", "船没回来，灯塔还亮着"),
        ("燈塔還亮著！", "灯塔，还亮着"),
        ("前奏一响就回到了那年夏天", "前奏一起就回到了那个夏天"),
        ("船没回来，灯还亮着", "灯还亮着，船没回来"),
        ("This song feels like the last day of summer", "this tune feels like the last day of summer!"),
    ],
)
def test_nested_sentences_and_near_copies_are_alike(first, second):
    assert alike(first, second)
    assert alike(second, first)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("这首歌像一杯温水", "这首歌让我想起外婆"),
        ("前奏一响就想家", "副歌里全是海风"),
        ("the chorus tastes like rain", "her voice is a silk curtain"),
        ("……", "灯塔还亮着"),
        ("灯", "船"),
    ],
)
def test_sentences_that_only_share_a_few_words_are_not_alike(first, second):
    assert not alike(first, second)
    assert not alike(second, first)
