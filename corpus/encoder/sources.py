"""Reading the files that models are trained on."""

import random
from collections.abc import Sequence
from pathlib import Path

from corpus.files.contents import as_text, load
from corpus.files.reviews import SongName, read_reviews
from corpus.text.cleaning import clean, fingerprint
from corpus.text.language import language_of

Songs = dict[SongName, list[str]]  # reviews as they were written
MOST_REVIEWS = 40_000


def song_key(song_id: str, title: str, singer: str) -> str:
    """How a model's card names a training song, so that it is recognised in any file or workspace."""
    return f"{fingerprint(title)}|{fingerprint(singer)}" if fingerprint(title) else song_id


def chinese_reviews(reviews: Sequence[str]) -> list[str]:
    """A song's Chinese reviews, cleaned and without duplicates: a sample, if they would drown other songs."""
    distinct = {fingerprint(cleaned): cleaned for cleaned in map(clean, reviews) if language_of(cleaned) == "zh"}
    return random.Random(0).sample(list(distinct.values()), min(len(distinct), MOST_REVIEWS))


def read_lines(path: Path) -> list[str]:
    return [line.strip() for line in as_text(load(path).data).open() if line.strip()]


def read_songs(files: Sequence[Path], leave_out: Path | None = None) -> Songs:
    """The songs in files of reviews, without those whose ids `leave_out` lists, or their namesakes."""
    songs = {
        song: [review.text for review in reviews]
        for file in files
        for song, reviews in read_reviews(file).by_song().items()
    }
    ids = set(read_lines(leave_out)) if leave_out else set()
    titles = {song.title for song in songs if song.song_id in ids and song.title}
    return {song: reviews for song, reviews in songs.items() if song.song_id not in ids and song.title not in titles}
