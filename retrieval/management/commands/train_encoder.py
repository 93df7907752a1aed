from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpus.management.training import TrainingCommand
from retrieval.engine.encoder import BASE


class Command(TrainingCommand):
    help = "Train the sentence encoder for search by impression, on raw reviews and the project's own impressions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--judged", type=Path, nargs="+", default=[], help="files of sentences not to train on")
        parser.set_defaults(base=BASE)

    def handle(self, **options: Any) -> None:
        from corpus.encoder.sources import read_songs
        from retrieval.engine.encoder_training import train_encoder
        from retrieval.engine.training_impressions import read_impressions
        from retrieval.engine.training_text import training_sentences

        judged = [text for texts in read_songs(options["judged"]).values() for text in texts]
        sentences = training_sentences(read_songs(options["reviews"], options["leave_out"]), judged)
        impressions = read_impressions([sentence.text for sentence in sentences])
        with self.progress_bar() as progress:
            train_encoder(impressions, sentences, options["folder"], base=options["base"], progress=progress)
