from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from workspace.backups import back_up
from workspace.commands import WorkspaceCommand
from workspace.schema import backup_path


class Command(WorkspaceCommand):
    help = "Write the whole workspace, models included, to one file. Safe while people are working."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="default: a new file in the data folder's backups/")

    def handle(self, *, file: Path | None, **options: Any) -> None:
        file = file or backup_path("tipsmith")
        back_up(file)
        self.stdout.write(str(file))
