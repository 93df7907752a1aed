"""Stored sentences for rows that were labelled elsewhere: those that exist, and new ones for the rest."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import BooleanField, ExpressionWrapper, F

from corpus.cutting import add_sentences, new_sentence
from corpus.importing.matching import KnownSongs, name_digest
from corpus.importing.undoing import is_in_use
from corpus.models import Review, Sentence, Song, digest_of
from corpus.signals import songs_changed
from corpus.text.clauses import Cut
from corpus.text.cleaning import fingerprint
from workspace.errors import Refusal
from workspace.locks import serialise
from workspace.models import Person

Wanted = tuple[int, str, int | None]  # song, text, likes


class ReadySentences:
    """Use it in transactions, during the job's turn at importing."""

    def __init__(self) -> None:
        self._known = KnownSongs()
        self._songs: dict[str | tuple[str, str], int] = {}

    def song(self, song_id: str, title: str, singer: str) -> int:
        key = song_id or (title, singer)
        if key not in self._songs:
            found = self._known.candidates(song_id, title, singer)
            self._songs[key] = found[0] if len(found) == 1 else _new_song(song_id, title, singer)
        return self._songs[key]

    def find_or_add(self, rows: Sequence[Wanted]) -> list[Sentence]:
        """A sentence for each row. Of a song's equal sentences, the one that people have worked on is meant."""
        serialise("sentences")
        stored = Sentence.objects.filter(
            song__in={song for song, _, _ in rows},
            fingerprint__in={digest_of(fingerprint(text)) for _, text, _ in rows},
            is_retired=False,
        )
        best_last = stored.alias(in_use=ExpressionWrapper(is_in_use(Sentence), BooleanField())).order_by(
            "in_use", "-pk"
        )
        sentences: dict[tuple[int, str], Sentence] = {
            (sentence.song_id, sentence.text): sentence for sentence in best_last
        }
        missing = {(song, text): likes for song, text, likes in rows if (song, text) not in sentences}
        reviews = _reviews(missing)
        new = {key: new_sentence(review, Cut(0, len(review.cleaned) or 1, key[1])) for key, review in reviews.items()}
        add_sentences(list(new.values()))
        sentences |= new
        return [sentences[song, text] for song, text, _ in rows]

    def announce(self, by: Person | None) -> None:
        songs_changed.send(Song, song_ids=sorted(set(self._songs.values())), by=by)


def _new_song(song_id: str, title: str, singer: str) -> int:
    serialise("songs")
    if song_id and Song.with_strays.filter(external_id=song_id).exists():
        raise Refusal("Another song already has the id %(id)s.", id=song_id)
    imported_as = None if song_id else name_digest(title, singer)
    return Song.objects.create(external_id=song_id, title=title, singer=singer, imported_as=imported_as).pk


def _reviews(wanted: dict[tuple[int, str], int | None]) -> dict[tuple[int, str], Review]:
    """A review for each song and text. One that is new or not cut yet becomes that one sentence."""
    stored = Review.with_strays.filter(
        song__in={song for song, _ in wanted}, digest__in=[digest_of(t) for _, t in wanted]
    )
    reviews = {key: review for review in stored if (key := (review.song_id, review.text)) in wanted}
    uncut = [review for review in reviews.values() if not review.is_cut]
    Review.with_strays.filter(pk__in=[review.pk for review in uncut]).update(
        ready_made=True, is_cut=True, cleaned=F("text")
    )
    for review in uncut:
        review.cleaned = review.text
    new = Review.objects.bulk_create(
        Review(song_id=song, text=text, digest=digest_of(text), likes=likes, ready_made=True, is_cut=True, cleaned=text)
        for (song, text), likes in wanted.items()
        if (song, text) not in reviews
    )
    for song, count in Counter(review.song_id for review in new).items():
        Song.objects.filter(pk=song).update(review_count=F("review_count") + count)
    reviews |= {(review.song_id, review.text): review for review in new}
    return {key: reviews[key] for key in wanted}
