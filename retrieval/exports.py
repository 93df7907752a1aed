"""Search results as rows, for downloads and the command."""

from typing import TYPE_CHECKING, Any

from corpus.models import Song

if TYPE_CHECKING:
    from retrieval.results import Result
    from retrieval.song_search import SongResult

SENTENCE_COLUMNS = ["text", "song_id", "score", "song", "singer", "likes", "tip_status", "folded", "sentence_id"]
SONG_COLUMNS = ["song_id", "song", "singer", "score", "fitting", "sentences", "evidence"]


def sentence_row(result: "Result") -> list[Any]:
    sentence = result.sentence
    song_id, title, singer = _names(sentence.song)
    status = result.tip.state if result.tip else None
    score = round(result.score, 4)
    return [sentence.text, song_id, score, title, singer, sentence.review.likes, status, result.folded, sentence.pk]


def song_row(result: "SongResult") -> list[Any]:
    evidence = [best.sentence.text for best in result.evidence]
    return [*_names(result.song), round(result.score, 4), result.fitting, result.sentences, evidence]


def _names(song: Song) -> tuple[str | None, str, str]:
    return song.external_id or None, song.title, song.singer
