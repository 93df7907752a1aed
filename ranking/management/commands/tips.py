from argparse import ArgumentParser
from collections import Counter
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from annotation.criteria import BY_NUMBER
from corpus.files.flags import add_reading_flags, choices_from
from ranking.engine.settings import Formula, Settings
from workspace.commands import WorkspaceCommand, one_line

if TYPE_CHECKING:
    from corpus.files.reviews import ReviewRow, SongName
    from ranking.engine.reader import Reader

SKIPPED_SHOWN = 5


class Command(WorkspaceCommand):
    help = "Print tips for each song in a file of reviews. Stores nothing and needs no worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--top", type=int, help="most tips for a song (10)")
        parser.add_argument("--json", action="store_true", help="print one line of JSON for each song")
        add_reading_flags(parser)
        group = parser.add_argument_group("ranking", "Each defaults to the workspace's setting, at first as shown.")
        usual = Settings()
        group.add_argument("--formula", choices=list(map(str, Formula)), help=f"ours or the paper's ({usual.formula})")
        for name, kind, meaning in [
            ("damping", float, "d in TextRank"),
            ("likes_base", int, "m, the base of the logarithm of likes"),
            ("alpha", float, "the weight of style against content"),
            ("topics", int, "PLSA topics"),
            ("min_length", int, "fewest characters in a tip"),
            ("max_length", int, "most characters in a tip"),
            ("floor", float, "the lowest style probability that a tip may have"),
            ("ready_floor", float, "the same with --as-sentences"),
        ]:
            group.add_argument(f"--{name.replace('_', '-')}", type=kind, help=f"{meaning} ({getattr(usual, name)})")
        group.add_argument("--thorough", action="store_true", default=None, help="cut and score every review; slow")

    def handle(self, **options: Any) -> None:
        from corpus.files.reviews import read_reviews
        from ranking.models import STYLE
        from ranking.preferences import current_settings
        from ranking.scoring import reader_of
        from workspace import versions

        given = {field.name: options[field.name] for field in fields(Settings) if options[field.name] is not None}
        settings = replace(current_settings(), **given)
        choices = choices_from(options)
        reading = read_reviews(options["file"], choices=choices)
        songs = reading.by_song()
        self.say(f"Reviews read: {len(reading.reviews):,}. Songs: {len(songs):,}.")
        for note in reading.notes:
            self.say(str(note))
        for row, reason in reading.skipped[:SKIPPED_SHOWN]:
            self.say(f"Row {row} was skipped. {reason}")
        if len(reading.skipped) > SKIPPED_SHOWN:
            self.say(f"{len(reading.skipped)} rows were skipped in all.")
        reader = reader_of(versions.current(STYLE))
        for song, rows in songs.items():
            result = tips_for(song, rows, reader, settings, choices.as_sentences)
            if options["json"]:
                self.write_json(result)
            else:
                self.write_text(result)
            self.remark_on(result, settings.top)

    def write_text(self, result: dict[str, Any]) -> None:
        self.stdout.write(one_line(" · ".join(filter(None, [result["song"] or result["song_id"], result["singer"]]))))
        for place, tip in enumerate(result["tips"], 1):
            self.stdout.write(f"{place:4}. {one_line(tip['text'])}  [{BY_NUMBER[tip['criterion']].name}]")
        self.stdout.write("")

    def remark_on(self, result: dict[str, Any], top: int) -> None:
        name = one_line(result["song"] or result["song_id"])
        if unread := result["unranked_languages"]:
            counts = ", ".join(f"{language}: {count}" for language, count in unread.items())
            self.say(f"{name}: reviews in a language that the model does not know were not ranked ({counts}).")
        if not result["tips"]:
            self.say(f"{name}: no sentence is good enough to be a tip.")
        elif len(result["tips"]) < top:
            self.say(f"{name}: only {len(result['tips'])} of its sentences are good enough to be tips.")


def tips_for(
    song: "SongName", rows: list["ReviewRow"], reader: "Reader", settings: Settings, ready: bool
) -> dict[str, Any]:
    from ranking.engine.reviews import prepared
    from ranking.engine.selection import Selection

    reviews = prepared((key, row.text, row.likes, ready) for key, row in enumerate(rows))
    ranking = reader.pipeline(settings, song.title, song.singer).rank(reviews, len(rows))
    tips = []
    for pick in Selection(ranking.pool, settings).pick(settings.top):
        candidate, source = ranking.pool[pick.index], rows[ranking.sentences[pick.index].key]
        tips.append(
            {
                "text": candidate.text,
                "score": round(pick.score, 4),
                "style": round(candidate.style, 4),
                "content": round(candidate.typicality, 4),
                "novelty": round(pick.novelty, 4),
                "criterion": candidate.criterion,
                "review": source.text,
                "likes": source.likes,
            }
        )
    return {
        "song_id": song.song_id or None,
        "song": song.title or None,
        "singer": song.singer or None,
        "tips": tips,
        "unranked_languages": dict(Counter(review.language for review in ranking.unread).most_common()),
    }
