import pytest

from corpus.text.language import language_of


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("灯塔还亮着", "zh"),
        ("燈塔還亮著", "zh"),
        ("这段guitar solo太美了", "zh"),
        ("夏天の风", "zh"),
        ("想起《ひかりのとうだい》", "zh"),
        ("灯台の光がまだ見える", "ja"),
        ("ありがとう", "ja"),
        ("등대가 아직 빛나요", "ko"),
        ("the lighthouse is still on, 晚安", "latin"),
        ("маяк ещё горит", "other"),
        ("ประภาคารยังสว่าง", "other"),
        ("2024 ！！", ""),
        ("", ""),
    ],
)
def test_the_script_with_the_most_to_say_names_the_language(text, language):
    assert language_of(text) == language
