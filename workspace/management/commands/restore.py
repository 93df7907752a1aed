import shutil
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from workspace.backups import restore
from workspace.commands import WorkspaceCommand


class Command(WorkspaceCommand):
    help = "Fill this workspace, on SQLite or PostgreSQL, from a backup. Stop the server and its workers first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="replace a workspace in use, after backing it up")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        if kept := restore(file, replace):
            self.say(f"What the workspace held before is in {kept}.")
        shutil.rmtree(settings.CACHE, ignore_errors=True)
        self.stdout.write(f"Restored {file}.")
