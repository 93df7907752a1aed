from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from corpus.management.training import TrainingCommand


class Command(TrainingCommand):
    help = "Train the punctuation model, and measure it on the last tenth of the first prose file, which is held out."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("prose", type=Path, nargs="+", help="text files with a paragraph a line, gzipped or not")
        parser.add_argument("--measure-only", action="store_true", help="measure the model that is in the folder")

    def handle(self, **options: Any) -> None:
        from corpus.encoder.segmenter import Segmenter
        from corpus.encoder.segmenter_quality import measure
        from corpus.encoder.segmenter_training import split_prose, train_segmenter
        from corpus.encoder.sources import read_lines, read_songs

        prose, held_out = split_prose([read_lines(path) for path in options["prose"]])
        if not options["measure_only"]:
            songs = read_songs(options["reviews"], options["leave_out"])
            self.make_folders(options["folder"])
            with self.progress_bar() as progress:
                train_segmenter(prose, songs, options["folder"], base=options["base"], progress=progress)
        figures = measure(Segmenter(options["folder"], settings.COMPILED), held_out)
        self.write_json({name: round(value, 3) for name, value in figures.items()})
