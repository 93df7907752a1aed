"""The base of Tipsmith's commands."""

import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError

from workspace import schema
from workspace.messages import as_refusal


def one_line(text: str) -> str:
    """Users' text with nothing in it that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


class WorkspaceCommand(BaseCommand):
    """Sets up the data folder on first use, and ends with one message and a non-zero status on a Refusal."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--no-color",
        "--force-color",
    }
    needs_database = True

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            if self.needs_database:
                schema.prepare()
            return super().execute(*args, **options)
        except Exception as error:
            if refusal := as_refusal(error):
                raise CommandError(str(refusal)) from error
            if isinstance(error, OperationalError):
                raise CommandError(f"The database cannot be used: {error}") from error
            raise

    def write_json(self, row: object) -> None:
        self.stdout.write(json.dumps(row, ensure_ascii=False))

    def say(self, message: str) -> None:
        """Progress and remarks, which go to standard error so that results can be piped."""
        self.stderr.write(one_line(message), style_func=str)
