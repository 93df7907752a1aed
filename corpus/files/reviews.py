"""Reviews from a file: the one reader behind upload, command line and API.

Only the text, its likes and its song leave this module, so nothing about a commenter can be stored.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from corpus.files import limits
from corpus.files.cells import is_blank, parse_count, parse_id, storable
from corpus.files.columns import REVIEW_FIELDS, UNREAD, settle_columns
from corpus.files.remarks import Remark, Skipped
from corpus.files.tables import read_table
from workspace.errors import Refusal

_NO_TEXT = Remark("It has no text.")
_TOO_LONG = Remark("It is longer than %(limit)s characters.", limit=f"{limits.REVIEW_CHARACTERS:,}")
_LONG_NAME = Remark("Its song's title, singer or id is longer than %(limit)s characters.", limit=limits.NAME_CHARACTERS)


@dataclass(frozen=True)
class Choices:
    """What the user says about a file, in place of the reader's guesses."""

    encoding: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)  # field -> heading, number from 1, or "none"
    header: bool | None = None
    song: str = ""  # for rows that name no song
    singer: str = ""
    as_sentences: bool = False


@dataclass(eq=False, slots=True)
class SongName:
    """A song as a file names it; "" for what the file leaves out. All of its reviews share one instance."""

    song_id: str
    title: str
    singer: str


class ReviewRow(NamedTuple):
    song: SongName
    text: str
    likes: int | None
    row: int


class ReviewFile:
    """An open file of reviews. Iterate it once; `table.columns`, `notes` and `skipped` fill meanwhile."""

    def __init__(self, source: Path | bytes, name: str = "", choices: Choices | None = None) -> None:
        self.choices = choices = choices or Choices()
        # A heading that the user names helps to find the header; a column left unread must not come back later.
        named = {name: [choice] for name, choice in choices.columns.items() if not choice.isdecimal()}
        fields = {name: [*named.get(name, []), *headings] for name, headings in REVIEW_FIELDS.items()}
        self.table = read_table(source, fields, name=name, encoding=choices.encoding, header=choices.header)
        self.table.fields = {name: fields[name] for name in fields if choices.columns.get(name) != UNREAD}
        self.notes = self.table.notes
        self.skipped = self.table.skipped
        self._songs: dict[str | tuple[str, str], SongName] = {}

    def __iter__(self) -> Iterator[ReviewRow]:
        settle_columns(self.table, self.choices.columns)
        columns = self.table.columns
        spelled: dict[tuple[str, str, str], SongName | None] = {}
        found = unread_likes = first_unread = 0
        for number, cells in self.table.rows():
            text = cells[columns["text"]]
            if not self.choices.as_sentences:
                text = text.strip().replace("\r\n", "\n")
            if not text or text.isspace() or len(text) > limits.REVIEW_CHARACTERS:
                self.skipped.append(Skipped(number, _TOO_LONG if text.strip() else _NO_TEXT))
                continue
            spelling = (
                cells[columns["song_id"]] if "song_id" in columns else "",
                cells[columns["song"]] if "song" in columns else "",
                cells[columns["singer"]] if "singer" in columns else "",
            )
            if spelling not in spelled:
                spelled[spelling] = self._song(*map(str.strip, spelling))
            song = spelled[spelling]
            if song is None:
                self.skipped.append(Skipped(number, _LONG_NAME))
                continue
            written = cells[columns["likes"]] if "likes" in columns else ""
            likes = parse_count(written) if written else None
            if (likes is None and not is_blank(written)) or (likes and likes > limits.LIKES):
                likes, unread_likes, first_unread = None, unread_likes + 1, first_unread or number
            found += 1
            yield ReviewRow(song, text, likes, number)
        self.skipped.sort(key=lambda skipped: skipped.row)
        if unread_likes:
            self.notes.append(
                Remark(
                    "Likes that are not a count were left unread: %(count)s, the first in row %(row)s.",
                    count=unread_likes,
                    row=first_unread,
                )
            )
        if not found and self.skipped:
            row, reason = self.skipped[0]
            raise Refusal("No row can be read. Row %(row)s: %(reason)s", row=row, reason=reason)
        if not found:
            raise Refusal("The file has no rows.")

    def _song(self, song_id: str, title: str, singer: str) -> SongName | None:
        """A song is known by its id; without one, by its title and singer; without those, by the file's name."""
        song_id = parse_id(song_id)
        title, singer = title or storable(self.choices.song), singer or storable(self.choices.singer)
        if not title and not song_id:
            title = self.table.name[: limits.NAME_CHARACTERS] or "Untitled"
        if max(len(song_id), len(title), len(singer)) > limits.NAME_CHARACTERS:
            return None
        song = self._songs.setdefault(song_id or (title, singer), SongName(song_id, title, singer))
        song.title, song.singer = song.title or title, song.singer or singer
        return song


@dataclass(frozen=True)
class Reading:
    """Every review in a file, in the file's order, duplicates included."""

    reviews: list[ReviewRow]
    skipped: list[Skipped]
    notes: list[Remark]
    encoding: str
    as_sentences: bool

    def by_song(self) -> dict[SongName, list[ReviewRow]]:
        songs: dict[SongName, list[ReviewRow]] = {}
        for review in self.reviews:
            songs.setdefault(review.song, []).append(review)
        return songs


def read_reviews(source: Path | bytes, name: str = "", choices: Choices | None = None) -> Reading:
    """Read a whole file, or refuse it. `name` is the file's name, needed only when `source` is bytes."""
    file = ReviewFile(source, name, choices)
    return Reading(list(file), file.skipped, file.notes, file.table.encoding, file.choices.as_sentences)
