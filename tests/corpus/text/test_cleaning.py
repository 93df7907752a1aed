import random

import pytest

from corpus.text.cleaning import clean, fingerprint, simplified


@pytest.mark.parametrize(
    ("review", "cleaned"),
    [
        ("灯塔还亮着[大哭][多多捂脸]船却没回来", "灯塔还亮着 船却没回来"),
        ("灯塔还亮着[em]e400837[/em]", "灯塔还亮着"),
        ("灯塔还亮着[小熊猫·2020_晚安]", "灯塔还亮着"),
        ("灯塔还亮着/捂脸", "灯塔还亮着"),
        ("灯塔😭👨‍👩‍👧❤️🇨🇳还亮着", "灯塔 还亮着"),
        ("@守塔人_7 灯塔还亮着", "灯塔还亮着"),
        ("回复@守塔人：灯塔还亮着", "灯塔还亮着"),
        ("回覆 守塔人: 燈塔還亮著", "燈塔還亮著"),
        ("灯塔还亮着//@守塔人:是啊", "灯塔还亮着 是啊"),
        ("#深夜电台#灯塔还亮着 #海边", "灯塔还亮着"),
        ("＃深夜电台＃灯塔还亮着", "灯塔还亮着"),
        ("听这版https://example.com/a?b=1&c=2灯塔还亮着", "听这版 灯塔还亮着"),
        ("写信到keeper@example.com吧", "写信到 吧"),
        ("灯塔还亮着ヽ(´▽`)ノ船回来了", "灯塔还亮着 船回来了"),
        ("灯塔还亮着o(╥﹏╥)o", "灯塔还亮着"),
        ("灯塔还亮着T_T QAQ", "灯塔还亮着"),
        ("灯塔还亮着ʕ •ᴥ• ʔ", "灯塔还亮着"),
        ("灯\u200b塔\ufeff还\0亮\u202e着\ud83d", "灯塔还亮着"),
        (r"灯塔还亮着\n\n船回来了", "灯塔还亮着\n船回来了"),
        ("灯塔还亮着 \r\n\u3000船回来了\xa0\t真好", "灯塔还亮着\n船回来了 真好"),
        ("最爱的R&amp;B", "最爱的R&B"),
        ("好听啊啊啊啊啊啊啊！！！！！！", "好听啊啊啊！！！"),
        ("想你想你想你想你想你", "想你想你"),
        ("so good 😭 Who else is crying", "so good\nWho else is crying"),
        ("it gets me 😭 every time <3", "it gets me every time"),
        ("[大哭]😭", ""),
    ],
)
def test_what_is_not_the_reviewers_words_is_taken_out(review, cleaned):
    assert clean(review) == cleaned


@pytest.mark.parametrize(
    "review",
    [
        "《灯塔》（现场版）的3:20，像零下10°的海风",
        "听了1000000遍，給100%的好評",
        "回复得再慢我也等",
        "C#小调和F#小调都好听",
        "Tom&not Jerry, R&B (live) [2001 remaster]",
        "副歌那句спасибо真温柔",
        "Я и ты, до утра",
        "灯台の光がまだ見える（ライブ）",
    ],
)
def test_the_reviewers_own_characters_are_left_alone(review):
    assert clean(review) == review


def test_cleaning_adds_nothing_but_spaces_and_leaves_no_control_character():
    pieces = [*"灯塔亮aB1 ，。()（）[]#@_^\n\0\x01\u200b😭ω", "[大哭]", "http://", "(´▽`)"]
    rng = random.Random(0)
    for _ in range(2000):
        review = "".join(rng.choices(pieces, k=rng.randrange(16)))
        cleaned = clean(review)
        remaining = iter(review)
        assert all(character in remaining for character in "".join(cleaned.split())), review
        assert cleaned.replace("\n", "").isprintable(), review


def test_duplicates_share_a_fingerprint_whatever_their_script_case_width_and_punctuation():
    assert fingerprint("燈塔還亮著，ＯＫ！") == fingerprint("灯塔还亮着 ok❤️") == "灯塔还亮着ok"
    assert fingerprint("cafe\u0301") == fingerprint("Café")


def test_different_words_have_different_fingerprints():
    assert fingerprint("听了3遍") != fingerprint("听了8遍")
    assert fingerprint("かき") != fingerprint("かぎ")


def test_traditional_characters_are_simplified_in_place():
    assert simplified("妳聽著 Jazz，頭髮乾了\ud83d") == "你听着 Jazz，头发干了\ud83d"


def test_simplified_text_stays_as_it_is():
    assert simplified("这么著名的歌，乾坤未定") == "这么著名的歌，乾坤未定"
