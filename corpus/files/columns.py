"""Which columns of a table hold the review, its likes and its song."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress, pairwise
from statistics import fmean, median

from corpus.files.cells import is_blank, parse_count
from corpus.files.headers import Fields, folded, is_figure, match_columns
from corpus.files.remarks import Remark
from corpus.files.tables import Table
from workspace.errors import Refusal


def headings(names: str) -> list[str]:
    return [name.strip() for name in names.split(",")]


SONG_FIELDS: Fields = {
    "song_id": headings("song_id, music_id, track_id, song_mid, external_id, 歌曲id, 音乐id, 歌曲编号, 歌曲編號"),
    "song": headings(
        "song, song_name, song_title, music_name, track_name, track_title, track, music, 歌曲名, 歌曲名称, 歌曲名字,"
        "歌名, 歌曲, 曲名, 曲目, 音乐名, 音乐名称, 歌曲标题, 歌曲名稱, video_title, title, 标题, 標題"
    ),
    "singer": headings(
        "singer, singer_name, artist, artist_name, artists, singers, performer, 歌手, 歌手名, 歌手名称, 歌手名字,"
        "歌手姓名, 演唱者, 演唱, 艺人, 艺术家, 歌手名稱, 藝人"
    ),
}
REVIEW_FIELDS: Fields = {
    "text": headings(
        "text, 评论内容, 評論內容, content, comment_text, comment_content, review_text, review_content, candidate tip,"
        "sentence, comment, review, 评论, 評論, 评论文本, 评论正文, 评论详情, 乐评, 樂評, 热评, 热门评论, 精彩评论,"
        "用户评论, 留言, 留言内容, 留言內容, 内容, 內容, 正文, 文本, 句子, コメント, rootcommentcontent, text_original,"
        "text_display, comment_body, body, comments, reviews, contents"
    ),
    "likes": headings(
        "likes, liked_count, like_count, likes_count, like_num, liked_num, num_likes, comment_likes, upvote, upvotes,"
        "点赞数, 点赞总数, 点赞数量, 点赞量, 点赞次数, 点赞人数, 评论点赞数, 评论点赞, 获赞数, 获赞, 点赞, 赞数, 赞,"
        "點贊數, 點讚數, 按讚數, 讚數, 點讚, 讚, いいね, いいね数, like, praise_num, praise_count, praise, thumbs_up,"
        "digg_count, vote_count, votes, zan, star"
    ),
    **SONG_FIELDS,
}
UNREAD = "none"

_NOT_REVIEWS = re.compile(
    "user|nick|name|author|mail|phone|address|locat|city|sign|用户|昵称|名|地|城市|签|者|人"
    "|album|genre|lyric|description|专辑|流派|歌词|简介"
)
_LINK = re.compile(r"https?://\S+$|[\w.+-]+@[\w.-]+$|[0-9a-f_-]{16,}$", re.ASCII)
_BREAK = re.compile(r"[ ,.!?，。！？…~～]")
_SMALLEST_ID = 1_000_000


def settle_columns(table: Table, chosen: Mapping[str, str]) -> None:
    """Complete `table.columns`: the user's choices first, then headings, then what the cells look like."""
    picked = {field: _find(table, choice) for field, choice in chosen.items() if choice != UNREAD}
    table.columns = {
        field: column
        for field, column in table.columns.items()
        if field not in chosen and column not in picked.values()
    } | picked
    cells = {
        column: [row[column].strip() if column < len(row) else "" for _, row in table.sample]
        for column in range(table.width)
    }
    if "likes" not in chosen and "likes" in table.columns and folded(table.label(table.columns["likes"]))[:4] == "song":
        del table.columns["likes"]  # the song's own likes, copied beside each review

    if "text" not in chosen and "text" in table.columns and not _is_words(cells[table.columns["text"]]):
        # A column called "comments" may count them, beside another that holds them.
        worded = [name if _is_words(cells[column]) else "" for column, name in enumerate(table.header)]
        table.columns |= match_columns(worded, {"text": REVIEW_FIELDS["text"]})

    def is_open(field: str) -> bool:
        return field not in chosen and field not in table.columns

    def free() -> dict[int, list[str]]:
        return {column: values for column, values in cells.items() if column not in table.columns.values()}

    if is_open("text"):
        _guess_text(table, free())
    if "text" not in table.columns:
        raise Refusal(
            "No column holds reviews. Choose one of: %(columns)s.",
            columns=", ".join(table.label(column) for column in range(min(table.width, 20))),
        )
    # A total or a closing remark would hide the pattern in the other columns.
    cells = {column: list(compress(values, cells[table.columns["text"]])) for column, values in cells.items()}
    if not cells[table.columns["text"]]:
        return
    if is_open("song") and not table.header:
        _guess_song(table, free(), is_open("singer"))
    songs = cells[table.columns["song"]] if "song" in table.columns else None
    if is_open("song_id") and songs:
        _guess_song_id(table, free(), songs)
    if is_open("likes"):
        _guess_likes(table, free(), songs)


def _find(table: Table, choice: str) -> int:
    """A column by its heading, or by its number counted from 1."""
    spellings = [folded(name) for name in table.header]
    if choice.isdecimal() and len(choice) < 5 and 1 <= int(choice) <= table.width:
        return int(choice) - 1
    if folded(choice) and folded(choice) in spellings:
        return table.header.index(choice) if choice in table.header else spellings.index(folded(choice))
    raise Refusal("The file has no column %(name)s.", name=choice)


def _is_words(values: Sequence[str]) -> bool:
    filled = [value for value in values if value]
    return sum(not is_figure(value) and not _LINK.match(value) for value in filled) * 2 > len(filled)


def _is_prose(values: Sequence[str], alone: bool) -> bool:
    """Nicknames are short and unbroken. Reviews may be too, so words that have no rival pass."""
    length = fmean(map(len, values))
    broken = fmean(bool(_BREAK.search(value)) for value in values)
    return length >= 9 or (length >= 4 and (alone or broken >= 0.1 or (len(values) < 30 and length >= 6)))


def _guess_text(table: Table, cells: Mapping[int, list[str]]) -> None:
    """Reviews are the column with the most different text."""
    if table.width == 1 and not table.header:
        if any(character.isalpha() for value in cells[0] for character in value):
            table.columns["text"] = 0
        return
    words = {column: values for column, values in cells.items() if _is_words(values)}
    amount = {
        column: sum(map(len, set(values)))
        for column, values in words.items()
        if _is_prose([value for value in values if value], alone=len(words) == 1 and not table.header)
        and not _NOT_REVIEWS.search(folded(table.label(column)))
    }
    if amount:
        table.columns["text"] = column = max(amount, key=amount.__getitem__)
        table.notes.append(Remark("Column %(column)s was taken for the reviews.", column=table.label(column)))


def _comes_in_blocks(values: Sequence[str]) -> bool:
    blocks = 1 + sum(before != after for before, after in pairwise(values))
    return all(values) and blocks <= len(set(values)) * 1.2 and blocks * 2 <= len(values)


def _follows(values: Sequence[str], keys: Sequence[str]) -> bool:
    """Whether equal keys always have equal values."""
    return len(set(zip(keys, values, strict=True))) == len(set(keys))


def _guess_song(table: Table, cells: Mapping[int, list[str]], with_singer: bool) -> None:
    """A song's title comes in blocks, and before any other words: after a nickname, such a column is a place."""
    words = [column for column, values in cells.items() if _is_words(values)]
    if not words or words[0] > table.columns["text"] or not _comes_in_blocks(cells[words[0]]):
        return
    song, singer = words[0], words[0] + 1
    if with_singer and singer in words and _comes_in_blocks(cells[singer]):
        if not _follows(cells[singer], cells[song]):
            song, singer = singer, song
        table.columns["singer"] = singer
        table.notes.append(Remark("Column %(column)s was taken for the singer.", column=table.label(singer)))
    table.columns["song"] = song
    table.notes.append(Remark("Column %(column)s was taken for the song.", column=table.label(song)))


def _guess_song_id(table: Table, cells: Mapping[int, list[str]], songs: Sequence[str]) -> None:
    """A bare "id" is the song's if it repeats and changes with the title; otherwise it is a review's or a person's."""
    for column, ids in cells.items():
        repeats = len(set(ids)) < len(ids) and len(set(ids)) <= len(set(songs)) * 1.2
        if folded(table.label(column)) == "id" and repeats and _follows(songs, ids):
            table.columns["song_id"] = column


def _guess_likes(table: Table, cells: Mapping[int, list[str]], songs: Sequence[str] | None) -> None:
    """Read an unnamed column as likes only if no other could be them. A column with another name is left alone."""
    numeric = {column: counts for column, values in cells.items() if (counts := _counts(values))}
    likely = [column for column, counts in numeric.items() if _could_be_likes(counts, cells[column], songs)]
    if len(likely) == 1 and not table.header:
        table.columns["likes"] = likely[0]
        table.notes.append(Remark("Column %(column)s was taken for the likes.", column=table.label(likely[0])))
    elif doubtful := likely if table.header else list(numeric):
        table.notes.append(
            Remark(
                "Likes were left unread: no column is clearly them. If one of these is, choose it: %(columns)s.",
                columns=", ".join(map(table.label, doubtful)),
            )
        )


def _counts(values: Sequence[str]) -> list[int]:
    """A column's counts, or none unless nearly every filled cell is one."""
    parsed = [parse_count(value) for value in values if not is_blank(value)]
    counts = [count for count in parsed if count is not None]
    return counts if len(counts) >= len(parsed) * 0.95 else []


def _could_be_likes(counts: Sequence[int], values: Sequence[str], songs: Sequence[str] | None) -> bool:
    """Likes differ from review to review, are mostly small and have a long tail."""
    steps = [after - before for before, after in pairwise(counts)]
    repeated = sum(before == after > 1 for before, after in pairwise(counts))
    of_the_song = songs is not None and len(set(songs)) * 2 <= len(songs) and _follows(values, songs)
    if len(set(counts)) == 1 or of_the_song or repeated > len(steps) * 0.7:
        return False  # a follower or play count
    if median(counts) >= _SMALLEST_ID or steps.count(1) > len(steps) * 0.7:
        return False  # an id, a timestamp or a row number
    return len(counts) < 30 or max(counts) >= 3 * median(counts)  # not an age, a level or a year
