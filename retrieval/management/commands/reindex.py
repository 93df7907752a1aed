from argparse import ArgumentParser
from typing import Any

from retrieval import upkeep
from workspace.attempts import finish_here
from workspace.commands import WorkspaceCommand


class Command(WorkspaceCommand):
    help = "Make every sentence searchable now, with or without `serve` running. Search stays up meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--rebuild", action="store_true", help="compute the vectors that exist again too")
        parser.add_argument("--train", action="store_true", help="train TTA-Doc2Vec afresh as well")

    def handle(self, *, rebuild: bool, train: bool, **options: Any) -> None:
        self.say("Indexing.")
        if rebuild:
            upkeep.request_rebuild(None)
        upkeep.index_later()
        finish_here(upkeep.KEY)
        if train:
            self.say("Training TTA-Doc2Vec.")
            upkeep.request_training(None)
            finish_here(upkeep.TRAINING_KEY, upkeep.KEY)
        self.say("Every sentence can be searched.")
