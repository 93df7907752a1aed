from argparse import ArgumentParser
from typing import Any

from workspace.commands import WorkspaceCommand
from workspace.models import Lane


class Command(WorkspaceCommand):
    help = "Run one Celery worker. `serve` starts one for each lane; use this on further machines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--lane", action="append", choices=Lane.values, help="may be repeated (default: all)")

    def handle(self, *, lane: list[str] | None, **options: Any) -> None:
        from tipsmith.celery import work

        work(lane or Lane.values)
