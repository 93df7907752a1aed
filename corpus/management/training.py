"""What the commands that train a model have in common."""

from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from corpus.encoder.hub import BERT_CHINESE
from workspace.commands import WorkspaceCommand
from workspace.errors import Refusal


class TrainingCommand(WorkspaceCommand):
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="the model folder to write")
        parser.add_argument("--reviews", type=Path, nargs="+", default=[], metavar="FILE", help="files of raw reviews")
        parser.add_argument("--leave-out", type=Path, metavar="FILE", help="ids of songs not to train on, one a line")
        parser.add_argument("--base", default=BERT_CHINESE, help="a hub model or a local folder (%(default)s)")

    def make_folders(self, *folders: Path) -> None:
        """Before training, so that a bad path does not cost an hour's work."""
        for folder in folders:
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise Refusal("The folder %(folder)s cannot be made.", folder=str(folder)) from error

    @contextmanager
    def progress_bar(self) -> Iterator[Callable[[float], None]]:
        with tqdm(total=1, desc="Training", bar_format="{l_bar}{bar}| {elapsed}<{remaining}", smoothing=0) as bar:
            yield lambda share: bar.update(share - bar.n)
