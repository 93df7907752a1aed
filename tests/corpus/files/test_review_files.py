"""Made-up files in the shapes that people save."""

import csv
import gzip
import io
import json

import openpyxl
import pytest

from corpus.files.reviews import Choices, read_reviews
from workspace.errors import Refusal

HEADER = ["歌曲名", "歌手", "评论内容", "点赞数"]
ROWS = [
    ["纸船", "示例歌手", "前奏一响，窗外的雨就慢了下来", 1234],
    ["纸船", "示例歌手", '他说"再见"的时候,\n路灯刚好亮了', 0],
    [1874, "另一位歌手", "这一年的夏天特别长；蝉也特别吵🙂", 56],
]
EXPECTED = [(str(song), singer, text, likes) for song, singer, text, likes in ROWS]
TEXTS = [f"第{number}次听，还是会想起那条回家的路" for number in range(40)]
LIKES = [0, 3, 0, 1, 250, 0, 12, 7] * 5


def table(rows, encoding="utf-8", **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue().encode(encoding)


def workbook(*sheets, merge=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def read(data, name="reviews.csv", **choices):
    reading = read_reviews(data, name, Choices(**choices))
    return [(review.song.title, review.song.singer, review.text, review.likes) for review in reading.reviews]


def texts_and_likes(data, name="reviews.csv", **choices):
    return [row[2:] for row in read(data, name, **choices)]


RECORDS = [dict(zip(["song", "singer", "text", "likes"], row, strict=True)) for row in ROWS]
SAME_ROWS = {
    **{f"{name}.csv": table([HEADER, *ROWS], name) for name in ["utf-8", "utf-8-sig", "gb18030", "utf-16"]},
    "semicolons.csv": table([HEADER, *ROWS], delimiter=";"),
    "bars.csv": table([HEADER, *ROWS], delimiter="|"),
    "tabs.tsv": table([HEADER, *ROWS], delimiter="\t"),
    "excel-unicode.txt": table([HEADER, *ROWS], "utf-16", delimiter="\t"),
    "old-mac.csv": table([HEADER, *ROWS], lineterminator="\n").replace(b"\n", b"\r"),
    "windows.CSV": table([HEADER, *ROWS], lineterminator="\n").replace(b"\n", b"\r\n"),
    "english.csv": table([[" SONG NAME", "Artist", "Comment Text", "Like_Count (total)"], *ROWS]),
    "title.csv": table([["评论"], ["导出于", "2020-01-02"], [], HEADER, *ROWS]),
    "repeated.csv": table([HEADER, ROWS[0], [], ["", "", "", ""], HEADER, *ROWS[1:]]),
    "joined.csv": table([HEADER, ROWS[0]], "utf-8-sig") + table([HEADER, *ROWS[1:]], "utf-8-sig"),
    "packed.csv.gz": gzip.compress(table([HEADER, *ROWS])),
    "book.xlsx": workbook([HEADER, *ROWS]),
    "offset.xlsx": workbook([[], [None, "歌曲评论汇总"], *([None, *row] for row in [HEADER, *ROWS])]),
    "sheets.xlsx": workbook([["说明"], ["这是导出的文件"]], [HEADER, *ROWS[:2]], [HEADER, ROWS[2]]),
    "merged.xlsx": workbook([HEADER, *ROWS], merge="A2:A3"),
    "list.json": json.dumps(RECORDS, indent=2).encode(),
    "wrapped.json": json.dumps({"code": 200, "data": {"items": RECORDS}}).encode(),
    "pandas.json": json.dumps({key: {n: row[key] for n, row in enumerate(RECORDS)} for key in RECORDS[0]}).encode(),
    "nested.json": json.dumps(
        [
            {"name": row[0], "singer": row[1], "likes": 999, "comments": [{"content": row[2], "likedCount": row[3]}]}
            for row in ROWS
        ]
    ).encode(),
    "keyed.json": json.dumps({f"c{n}": record for n, record in enumerate(RECORDS)}).encode(),
    "rows.json": json.dumps([HEADER, *ROWS]).encode(),
    "null-beside.json": json.dumps({"comments": None, "hotComments": RECORDS}).encode(),
    "lines.jsonl": lines(RECORDS),
    "lines-without-a-suffix": lines(RECORDS),
}


@pytest.mark.parametrize("name", SAME_ROWS)
def test_the_same_rows_read_the_same_however_they_were_saved(name):
    assert read(SAME_ROWS[name], name) == EXPECTED
    assert read_reviews(SAME_ROWS[name], name).skipped == []


@pytest.mark.parametrize(
    ("encoding", "texts"),
    [
        ("big5", ["這首歌陪我走過了整個冬天，謝謝你", "聽到副歌的時候，我想起了故鄉的海"]),
        ("cp932", ["この曲を聴くと、夏の終わりを思い出します", "雨の日に何度も聴いています"]),
        ("cp1252", ["Déjà l’été, et cette chanson me ramène à la mer", "Schöne Grüße – “très belle” chanson"]),
    ],
)
def test_older_encodings_give_no_garbled_character(encoding, texts):
    data = table([["text", "likes"], *([text, 1] for text in texts)], encoding)
    assert texts_and_likes(data) == [(text, 1) for text in texts]


def test_a_named_encoding_is_obeyed_or_refused():
    assert texts_and_likes("text\n좋은 노래\n".encode("euc-kr"), encoding="euc-kr") == [("좋은 노래", None)]
    for encoding in ["utf-8", "utf-16", "no-such-encoding", "base64"]:
        with pytest.raises(Refusal, match=f"cannot be read as {encoding}"):
            read(table([HEADER, *ROWS], "gb18030"), encoding=encoding)


@pytest.mark.parametrize(
    ("written", "likes"),
    [
        *[("1,234", 1234), ("1.234", 1234), ("1 234", 1234), ("１２", 12), ("12.0", 12), ("3.05711E+05", 305711)],
        *[("1.2万", 12000), ("10w+", 100000), ("1.15W", 11500), ("2k", 2000), ("1.1亿", 110000000), ("999+", 999)],
        *[("1,234万", 12340000), ("1,234.5k", 1234500), ("1,2k", 1200), ("1.234万", 12340)],
        *[("", None), ("N/A", None)],
    ],
)
def test_likes_are_read_as_people_write_them(written, likes):
    reading = read_reviews(table([["text", "likes"], [TEXTS[0], written]]), "a.csv")
    assert (reading.reviews[0].likes, reading.notes) == (likes, [])


@pytest.mark.parametrize("written", ["-3", "1.5", "many", "2020-01-02", "9" * 30, "99999999999"])
def test_likes_that_are_no_count_are_left_unread_with_a_note(written):
    reading = read_reviews(table([["text", "likes"], [TEXTS[0], written]]), "a.csv")
    assert reading.reviews[0].likes is None
    assert list(map(str, reading.notes)) == ["Likes that are not a count were left unread: 1, the first in row 2."]


def test_an_api_reply_gives_its_comments_but_not_what_they_quote():
    def comment(text, likes):
        quoted = [{"user": {"nickname": "乙"}, "content": "被引用的话"}]
        return {"user": {"nickname": "甲", "name": "甲"}, "beReplied": quoted, "content": text, "likedCount": likes}

    reply = {"userId": 7, "topComments": [], "hotComments": [comment(TEXTS[0], 9)], "comments": [comment(TEXTS[1], 0)]}
    reply["commentBanner"] = {"content": "广告"}
    assert read(json.dumps(reply).encode(), "晴.json") == [("晴", "", TEXTS[0], 9), ("晴", "", TEXTS[1], 0)]


def test_plain_text_is_a_review_a_line_whatever_it_holds():
    texts = ["[大哭]太好听了", "Slow, sad, perfect", '"Quoted" and, then, more', "评论", "=1+1"]
    assert read("\n\n".join(texts).encode(), "夜曲.txt") == [("夜曲", "", text, None) for text in texts]


def test_a_lone_column_keeps_its_commas():
    data = b'comment\nSlow, sad, perfect\n"Two\nlines"\n"Quoted" and more\n'
    assert [text for text, _ in texts_and_likes(data)] == ["Slow, sad, perfect", "Two\nlines", '"Quoted" and more']


@pytest.mark.parametrize(
    ("data", "texts"),
    [
        ("Slow, sad song\nWow, great\nI love it, really\n", ["Slow, sad song", "Wow, great", "I love it, really"]),
        ("我的导出\n评论\n好听\n难忘\n", ["好听", "难忘"]),
        ("雨停了，灯也亮了,\n风起了,0\n船也远了,12\n", ["雨停了，灯也亮了", "风起了", "船也远了"]),
        ("song,comment,review\n纸船,300,很好听\n", ["很好听"]),
    ],
    ids=["commas as punctuation", "title over one column", "first likes empty", "a count called comment"],
)
def test_narrow_tables_lose_no_text(data, texts):
    assert [text for text, _ in texts_and_likes(data.encode())] == texts


def test_a_deleted_comment_is_not_replaced_by_the_one_it_quotes():
    reply = {"comments": [{"content": None, "beReplied": [{"content": "quoted"}]}, {"content": "kept"}]}
    assert texts_and_likes(json.dumps(reply).encode(), "a.json") == [("kept", None)]


def test_a_file_without_songs_is_named_after_itself_unless_the_user_names_it():
    data = table([["_id", "name", "comment"], [1, "某昵称", TEXTS[0]]])
    assert read(data, "Op. 9.csv") == [("Op. 9", "", TEXTS[0], None)]
    assert read(data, song="夜曲", singer="某人") == [("夜曲", "某人", TEXTS[0], None)]


def test_headings_quoted_as_one_are_parted():
    data = table([["id", "nick,comment", "refer", "star"], *([5, "某昵称", text, "原话", 2] for text in TEXTS[:3])])
    assert texts_and_likes(data) == [(text, 2) for text in TEXTS[:3]]


def test_dotted_headings_about_the_commenter_are_not_the_review_or_song():
    data = table([["", "user.title", "user.likes", "data.content", "data.likedCount"], [0, "达人", 99, TEXTS[0], 4]])
    assert read(data) == [("reviews", "", TEXTS[0], 4)]


def test_a_bare_id_is_the_songs_only_if_it_follows_the_title():
    def ids(*numbers):
        rows = zip(numbers, ["纸船", "纸船", "灯塔"], TEXTS, strict=False)
        return [song.song_id for song in read_reviews(table([["id", "歌名", "评论"], *rows]), "a.csv").by_song()]

    assert ids(71, 71, 72) == ["71", "72"]
    assert ids(1, 2, 3) == ["", ""]


def test_songs_are_told_apart_by_id_and_may_lack_a_title():
    records = [{"song_id": "a", "song": None}, {"song_id": "b", "song": None}, {"song_id": "a", "song": "纸船"}]
    songs = read_reviews(lines(record | {"text": "好听"} for record in records), "a.jsonl").by_song()
    assert [(song.song_id, song.title, len(reviews)) for song, reviews in songs.items()] == [
        ("a", "纸船", 2),
        ("b", "", 1),
    ]


def test_a_key_that_first_appears_late_is_still_read():
    data = lines([*([{"text": "好听"}] * 1500), {"text": "难忘", "likes": 8, "song": "灯塔"}])
    assert read(data, "a.jsonl")[-1] == ("灯塔", "", "难忘", 8)


def test_without_a_header_ids_are_not_likes_and_a_place_is_not_a_song():
    rows = [
        [f"昵称{n}", 300_000_000 + n * 7919, "某省", TEXTS[n], 6_000_000_000 + n * 31, LIKES[n], "12 Jun 2020 17:42:03"]
        for n in range(40)
    ]
    assert read(table(rows)) == [("reviews", "", text, likes) for text, likes in zip(TEXTS, LIKES, strict=True)]


@pytest.mark.parametrize(
    "numbers",
    [lambda n: ["68.7万"], lambda n: [LIKES[n], LIKES[-n], n * n], lambda n: [18 + n * 5 % 11], lambda n: [n]],
    ids=["followers", "three columns", "ages", "row numbers"],
)
def test_unnamed_numbers_that_may_not_be_likes_are_left_unread_with_a_note(numbers):
    reading = read_reviews(table(["纸船", "示例歌手", *numbers(n), f"昵称{n}", TEXTS[n]] for n in range(40)), "a.csv")
    assert {(review.song.title, review.song.singer, review.likes) for review in reading.reviews} == {
        ("纸船", "示例歌手", None)
    }
    assert "Likes were left unread" in str(reading.notes[-1])


def test_the_user_can_choose_columns_by_heading_or_number():
    data = table([["甲", "乙", "text", "likes"], [TEXTS[0], 5, "别的", 9]])
    assert texts_and_likes(data, columns={"text": "甲", "likes": "2"}) == [(TEXTS[0], 5)]
    assert texts_and_likes(data, columns={"likes": "none"}) == [("别的", None)]
    assert texts_and_likes(data, columns={"text": "1", "likes": "none"}, header=False)[0] == ("甲", None)
    with pytest.raises(Refusal, match="no column 9"):
        read(data, columns={"text": "9"})


def test_ready_sentences_keep_their_text_unchanged():
    data = workbook([["candidate tip", "label"], [" 好听[大哭]  ", 1], [10_000_000_000.0, 0]])
    assert [text for text, _ in texts_and_likes(data, as_sentences=True)] == [" 好听[大哭]  ", "10000000000"]


def test_half_an_emoji_and_a_nul_are_taken_out():
    data = rb'[{"song": "a\u0000", "text": "one\ud83d two\u0000"}, {"text": "\ud83d"}, {"text": "\ud83d\ude42"}]'
    assert read(data, "b.json") == [("a", "", "one two", None), ("b", "", "🙂", None)]
    assert read(table([HEADER, *ROWS]).replace("窗".encode(), "\0窗".encode())) == EXPECTED


def test_skipped_rows_are_named_with_their_reasons():
    data = f'text,likes\n"两\n行",1\n,2\n{"长" * 5001},3\n多,余,4\n好,5\n好听,6\n'.encode()
    assert [(row, str(reason)[:24]) for row, reason in read_reviews(data, "a.csv").skipped] == [
        (4, "It has no text."),
        (5, "It is longer than 5,000 "),
        (6, "It has more cells than t"),
    ]
    broken = read_reviews(b'{"text": "a\n{"text": "b"}\n{"text": "c"}\n', "a.jsonl")
    assert [(row, str(reason)) for row, reason in broken.skipped] == [(1, "It is not valid JSON.")]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"\xef\xbb\xbf\r\n", "no rows"),
        ("a.csv", b"text,likes\n", "no rows"),
        ("a.csv", "song,likes\n纸船,3\n".encode(), "No column holds reviews"),
        ("a.csv", b"name,age\nAlexandra Example,30\n", "No column holds reviews"),
        ("a.csv", b"song,album\nPaper Boat,Songs from the harbour\n", "No column holds reviews"),
        ("a.csv", b"<!DOCTYPE html>\n<p>Not found", "not a table or text"),
        ("a.csv", b"1,2\n3,4\n", "No column holds reviews"),
        ("a.csv", b'text,likes\nfine,1\n"cut short', "line 3 is never closed"),
        ("a.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(32)) * 9, "is not text|not a table or text"),
        ("a.csv", b"%PDF-1.4\nsome words", "not a table or text"),
        ("a.json", b'[{"text": "a"}, {"te', "broken at line 1"),
        ("a.json", b"[]", "no rows"),
        ("a.json", b'{"code": 200, "comments": []}', "No row can be read"),
        ("a.xlsx", workbook([HEADER, *ROWS])[:900], "damaged"),
        ("a.xlsx", b"text\nwords", "not an Excel workbook"),
        ("a.xlsx", workbook([]), "no rows"),
        ("a.csv.gz", gzip.compress(table(ROWS))[:-20], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(name, data, message):
    with pytest.raises(Refusal, match=message):
        read(data, name)
