from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from corpus.management.training import TrainingCommand


class Command(TrainingCommand):
    help = "Train the style model and its screen on a table of labels in MTips' layout."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("labels", type=Path, help="a table with the columns sentence, label and category")
        way = parser.add_mutually_exclusive_group()
        way.add_argument("--start", type=Path, metavar="FOLDER", help="go on gently from this model")
        way.add_argument(
            "--average",
            type=Path,
            metavar="SCORES",
            help="the starter's recipe: cross-validate, write the scores for `evaluate` here, and average the models",
        )

    def handle(self, **options: Any) -> None:
        from corpus.encoder.sources import read_songs
        from ranking.engine import style_examples
        from ranking.engine.candidates import Style
        from ranking.engine.study import save_scores
        from ranking.engine.style import read_outputs
        from ranking.engine.style_averaging import train_averaged
        from ranking.engine.style_training import train_style

        out, base, scores = options["folder"], options["base"], options["average"]
        labelled = style_examples.read_examples(options["labels"])
        songs = read_songs(options["reviews"], options["leave_out"])
        graded = list(style_examples.graded_examples(songs))
        self.make_folders(out, *([scores.parent] if scores else []))
        with self.progress_bar() as progress:
            if scores:
                written = list(style_examples.written_examples()) if graded else []
                unlabelled = list(style_examples.unlabelled_examples(songs))
                outputs = train_averaged(
                    labelled, graded, written, unlabelled, out, cache=settings.COMPILED, base=base, progress=progress
                )
                save_scores(list(map(Style, *read_outputs(outputs))), scores)
            else:
                train_style([*labelled, *graded], out, start=options["start"], base=base, progress=progress)
        self.say(f"Trained on {len(labelled) + len(graded):,} labelled sentences. The model is in {out}.")
