"""Songs' details in bulk, from a table."""

from dataclasses import dataclass, field
from pathlib import Path

from django.db import transaction

from corpus.files.cells import is_blank, parse_count, parse_id
from corpus.files.columns import SONG_FIELDS, headings
from corpus.files.headers import Fields
from corpus.files.remarks import Remark, Skipped
from corpus.files.tables import read_table
from corpus.importing.matching import KnownSongs
from corpus.models import Song
from corpus.signals import songs_changed
from corpus.songs import DETAILS, NAMING, genre_named
from workspace.audit import audit
from workspace.errors import Refusal
from workspace.locks import serialise
from workspace.models import Person

MOST_SONGS = 50_000

# In a table of songs, a bare "id" or "name" is the song's.
DETAIL_FIELDS: Fields = {
    "title": [*SONG_FIELDS["song"], "name", "名称"],
    "external_id": [*SONG_FIELDS["song_id"], "id", "编号"],
    "singer": SONG_FIELDS["singer"],
    "genre": headings("genre, song_genre, style, category, 流派, 曲风, 风格, 类型, 歌曲类型, 分类, 曲風"),
    "play_count": headings("play_count, plays, play_num, views, 播放量, 播放次数, 播放数, 播放次數"),
    "lyrics": headings("lyrics, lyric, 歌词, 歌詞"),
    "description": headings("description, song_description, intro, 歌曲简介, 歌曲介绍, 歌曲描述, 简介, 介绍, 描述"),
    "film_description": headings("film_description, movie_description, film, 影视简介, 影视介绍, 电影简介, 电影介绍"),
}


@dataclass
class DetailsResult:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    skipped: list[Skipped] = field(default_factory=list)


def import_details(source: Path | bytes, name: str, by: Person | None, encoding: str = "") -> DetailsResult:
    """Fill in stored songs, and add those that are new. An empty cell changes nothing."""
    rows, skipped = _read(source, name, encoding)
    result = DetailsResult(skipped=skipped)
    with transaction.atomic():
        serialise("songs")
        known = KnownSongs()
        matches = [(number, details, _matches(known, details)) for number, details in rows]
        stored = Song.objects.in_bulk({found[0] for _, _, found in matches if len(found) == 1})
        new: dict[object, Song] = {}
        changed: dict[int, Song] = {}
        renamed = set()
        for number, details, found in matches:
            if len(found) > 1:
                skipped.append(Skipped(number, Remark("Several songs have this title. Give its id or singer.")))
            elif found:
                song = stored[found[0]]
                different = {name for name, value in details.items() if getattr(song, name) != value}
                vars(song).update(details)
                if different:
                    song.source, changed[song.pk] = None, song
                if different & NAMING:
                    renamed.add(song.pk)
            elif "title" in details:
                key = details.get("external_id") or (details["title"], details.get("singer"))
                vars(new.setdefault(key, Song())).update(details)
            else:
                skipped.append(Skipped(number, Remark("No song has this id. Give a title to add it.")))
        _check_ids_are_free([*new.values(), *changed.values()])
        # An upsert, because bulk_update's CASE expression takes ten times as long.
        Song.objects.bulk_create(
            changed.values(), 500, update_conflicts=True, unique_fields=["id"], update_fields=[*DETAILS, "source"]
        )
        Song.objects.bulk_create(new.values(), 500)
        if renamed:
            songs_changed.send(Song, song_ids=sorted(renamed), by=by)
        audit(by, "Imported songs' details from “%(name)s”.", name=name)
    skipped.sort(key=lambda skip: skip.row)
    result.added, result.changed, result.unchanged = len(new), len(changed), len(stored) - len(changed)
    return result


def _read(source: Path | bytes, name: str, encoding: str) -> tuple[list[tuple[int, dict[str, object]]], list[Skipped]]:
    table = read_table(source, DETAIL_FIELDS, name=name, encoding=encoding)
    if "external_id" not in table.columns:
        table.require("title")
    if len(table.columns) < 2:
        raise Refusal("The table needs a column of details, such as genre, lyrics, description or play_count.")
    genres: dict[str, str] = {}
    rows: list[tuple[int, dict[str, object]]] = []
    for count, (number, record) in enumerate(table.records()):
        if count == MOST_SONGS:
            raise Refusal("The table has more than %(limit)s songs. Split it.", limit=f"{MOST_SONGS:,}")
        record["external_id"] = parse_id(record["external_id"])
        cells = {name: cell.strip() for name, cell in record.items() if cell.strip()}
        if genre := cells.get("genre"):
            cells["genre"] = genres.get(genre) or genres.setdefault(genre, genre_named(genre))
        plays = cells.pop("play_count", "")
        if fault := _fault(cells, plays):
            table.skipped.append(Skipped(number, fault))
        else:
            rows.append((number, {**cells} if is_blank(plays) else {**cells, "play_count": parse_count(plays)}))
    return rows, table.skipped


def _fault(cells: dict[str, str], plays: str) -> Remark | None:
    if "title" not in cells and "external_id" not in cells:
        return Remark("It names no song.")
    if not is_blank(plays) and parse_count(plays) is None:
        return Remark("Its play count is not a number.")
    for name, cell in cells.items():
        limit = Song._meta.get_field(name).max_length  # type: ignore[union-attr]
        if limit and len(cell) > limit:
            return Remark("Its %(column)s is longer than %(limit)s characters.", column=name, limit=limit)
    return None


def _matches(known: KnownSongs, details: dict[str, object]) -> list[int]:
    return known.candidates(*(str(details.get(name, "")) for name in ("external_id", "title", "singer")))


def _check_ids_are_free(songs: list[Song]) -> None:
    """Sample songs, and songs that an import is still writing, hold ids without being matched."""
    holders = dict(Song.with_strays.exclude(external_id="").values_list("external_id", "pk"))
    for song in songs:
        if song.external_id and holders.setdefault(song.external_id, song.pk) != song.pk:
            raise Refusal("Another song already has the id %(id)s.", id=song.external_id)
