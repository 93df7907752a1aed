from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from corpus.management.training import TrainingCommand


class Command(TrainingCommand):
    help = "Train the style model and its screen on a table of labels in MTips' layout."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("labels", type=Path, help="a table with the columns sentence, label and category")
        way = parser.add_mutually_exclusive_group()
        way.add_argument("--start", type=Path, metavar="FOLDER", help="go on gently from this model")
        way.add_argument("--distil", action="store_true", help="the starter's recipe; wants --reviews and a GPU")

    def handle(self, **options: Any) -> None:
        from corpus.encoder.adapting import adapt
        from corpus.encoder.sources import chinese_reviews, read_songs
        from corpus.encoder.training import part
        from ranking.engine.style_distilling import distil_style
        from ranking.engine.style_examples import graded_examples, read_examples, unlabelled_examples
        from ranking.engine.style_training import train_style

        out, base = options["folder"], options["base"]
        songs = read_songs(options["reviews"], options["leave_out"])
        examples = [*read_examples(options["labels"]), *graded_examples(songs)]
        with self.progress_bar() as progress, TemporaryDirectory() as adapted:
            if options["distil"]:
                reviews = [review for song in songs.values() for review in chinese_reviews(song)]
                adapt(base, reviews, Path(adapted), part(progress, 0, 0.3))
                unlabelled = list(unlabelled_examples(songs))
                distil_style(
                    examples, unlabelled, out, teachers_base=adapted, base=base, progress=part(progress, 0.3, 1)
                )
            else:
                train_style(examples, out, start=options["start"], base=base, progress=progress)
        self.say(f"Trained on {len(examples):,} labelled sentences. The model is in {out}.")
