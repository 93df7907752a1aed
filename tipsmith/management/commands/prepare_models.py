from typing import Any

from django.conf import settings

from workspace.commands import WorkspaceCommand
from workspace.errors import Refusal


class Command(WorkspaceCommand):
    help = "Download the base models and compile the starters now, rather than during the first job."
    needs_database = False

    def handle(self, **options: Any) -> None:
        from corpus.encoder.folder import Card
        from corpus.encoder.hub import base_folder
        from corpus.encoder.runtime import compiled_folder

        for folder in settings.STARTERS.values():
            try:
                base_folder(Card.read(folder).base)
            except Refusal as refusal:
                raise Refusal("%(why)s Labelling works in the meantime.", why=refusal) from refusal
            compiled_folder(folder, settings.COMPILED)
        self.say("The models are ready.")
