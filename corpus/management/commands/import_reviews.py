from argparse import ArgumentParser
from itertools import groupby
from pathlib import Path
from typing import Any

from corpus.files.flags import add_reading_flags, choices_from
from corpus.files.remarks import Skipped
from corpus.files.reviews import Reading, read_reviews
from corpus.importing.submitting import submit_reviews
from corpus.models import Import
from workspace.attempts import finish_here
from workspace.commands import WorkspaceCommand, one_line

SHOWN_ROWS = 20


class Command(WorkspaceCommand):
    help = "Store the reviews in a file: CSV, xlsx, JSON, JSON Lines or plain text, gzipped or not."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--wait", action="store_true", help="return only once the reviews can be searched")
        parser.add_argument("--dry-run", action="store_true", help="show what was read and store nothing")
        parser.add_argument("--json", action="store_true", help="one JSON line per file, or per review in a dry run")
        add_reading_flags(parser)

    def execute(self, *args: Any, **options: Any) -> str | None:
        self.needs_database = not options["dry_run"]
        return super().execute(*args, **options)

    def handle(self, **options: Any) -> None:
        reading = read_reviews(options["file"], choices=choices_from(options))
        self._remark_on(reading)
        if options["dry_run"]:
            self._show(reading, options["json"])
            return
        self.say(f"Read {len(reading.reviews):,} reviews ({reading.encoding}). Storing them.")
        record = submit_reviews(reading, options["file"].name, by=None)
        del reading  # a large file's rows need not stay in memory while the models load
        finish_here(f"import:{record.pk}")
        if options["wait"]:
            self.say("Cutting them into sentences and indexing those for search.")
            finish_here("corpus")
        counts = Import.objects.get(pk=record.pk).counts
        if options["json"]:
            self.write_json(counts)
        else:
            self.stdout.write(
                "Songs: {songs:,} ({new_songs:,} new). Reviews added: {reviews:,}. "
                "Duplicates: {duplicates:,} ({likes_changed:,} with new likes). Skipped: {skipped:,}.".format(**counts)
            )

    def _remark_on(self, reading: Reading) -> None:
        for note in reading.notes:
            self.say(str(note))
        for reason, skips in groupby(sorted(reading.skipped, key=_reason), key=_reason):
            rows = [str(skip.row) for skip in skips]
            more = f" and {len(rows) - SHOWN_ROWS:,} more" if len(rows) > SHOWN_ROWS else ""
            self.say(f"Skipped row {', '.join(rows[:SHOWN_ROWS])}{more}: {reason}")

    def _show(self, reading: Reading, as_json: bool) -> None:
        for song, text, likes, _ in reading.reviews:
            if as_json:
                names = {"song_id": song.song_id or None, "song": song.title or None, "singer": song.singer or None}
                self.write_json(names | {"text": text, "likes": likes})
            else:
                cells = [song.title or song.song_id, "" if likes is None else str(likes), text]
                self.stdout.write("\t".join(map(one_line, cells)))


def _reason(skip: Skipped) -> str:
    return str(skip.reason)
