import os
import socket
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import connection

from ranking.scheduling import rank_outdated_later
from tipsmith.supervisor import Child, supervise
from workspace import people
from workspace.commands import WorkspaceCommand
from workspace.errors import Refusal
from workspace.models import Lane


class Command(WorkspaceCommand):
    help = "Run the web app and its workers until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default: this machine only)")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        parser.add_argument("--processes", type=int, default=1, help="web processes (default: 1)")
        parser.add_argument("--no-workers", action="store_true", help="when workers run on other machines")

    def handle(self, *, host: str, port: int, processes: int, no_workers: bool, **options: Any) -> None:
        check_free(host, port)
        everywhere = host in ("0.0.0.0", "::")
        address = f"[{host}]" if ":" in host else host
        if not settings.PUBLIC_URL:
            os.environ.setdefault("TIPSMITH_HOSTS", "*" if everywhere else address)
        os.environ["PYTHONPATH"] = os.pathsep.join(
            filter(None, [str(settings.PACKAGE.parent), os.getenv("PYTHONPATH")])
        )

        web = ["gunicorn", "tipsmith.wsgi", f"--bind={address}:{port}", f"--workers={processes}"]
        children = [Child("web server", [*web, "--config=python:tipsmith.webserver"])]
        if not no_workers:
            settings.BROKER_FILE.unlink(missing_ok=True)
            children.append(Child("model set-up", ["tipsmith", "prepare_models"], restart=False, niceness=5))
            children += [
                Child(
                    f"{lane} worker",
                    ["tipsmith", "worker", f"--lane={lane}"],
                    niceness=5 if lane == Lane.PROMPT else 15,
                )
                for lane in Lane.values
            ]
        with suppress(Refusal):  # a missing starter fails its jobs, visibly, and leaves the rest of the app up
            rank_outdated_later()

        url = settings.PUBLIC_URL or f"http://{'localhost' if everywhere else address}:{port}"
        self.stdout.write(f"Tipsmith is at {url}/ with its data in {settings.DATA}. Ctrl-C stops it.")
        if secret := people.invite_first_admin():
            link = people.link_to(secret, url)
            self.stdout.write(f"Open this link once to create the first admin:\n\n    {link}\n\n")
        self.stdout.flush()
        connection.close()
        supervise(children)


def check_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise Refusal(
            "Cannot listen on %(host)s port %(port)s: %(why)s. Try another --port.", host=host, port=port, why=error
        ) from error
