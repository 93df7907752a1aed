"""Tipsmith as users run it: real commands and servers, on the database that the suite is using or on another."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import requests
from django.conf import settings
from django.db import connection

MANAGE = Path(__file__).parents[1] / "manage.py"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=300, pause=0.1):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(pause)
    return result


def suite_database():
    """The variables that make another process open the running test's database, and accept its sign-ins."""
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        url = f"sqlite:///{name}"
    else:
        url = urlsplit(os.environ["DATABASE_URL"])._replace(path=name).geturl()
    return {"DATABASE_URL": url, "SECRET_KEY": settings.SECRET_KEY, "BROKER_URL": os.getenv("BROKER_URL", "")}


class Machine:
    """One data folder and its environment. With no variables it is a default, SQLite workspace."""

    def __init__(self, folder, **variables):
        self.folder = folder
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name not in ("DATABASE_URL", "BROKER_URL", "SECRET_KEY") and not name.startswith("DJANGO_")
        }
        self.environment = inherited | {"TIPSMITH_DATA": str(folder)} | variables

    def run(self, *arguments, succeeds=True):
        done = subprocess.run(
            [sys.executable, MANAGE, *arguments], env=self.environment, capture_output=True, text=True
        )
        assert (done.returncode == 0) == succeeds, done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout if succeeds else done.stderr

    @contextmanager
    def running(self, *arguments):
        """A long-running command in a process group of its own, as a terminal would start it. `.log` is its output."""
        log = self.folder.with_name(f"{self.folder.name}-{time.monotonic_ns()}.log")
        with log.open("w") as output:
            process = psutil.Popen(
                [sys.executable, MANAGE, *arguments],
                env=self.environment,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        process.log = log
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            print(log.read_text())

    @contextmanager
    def serving(self, *arguments):
        port = free_port()
        with self.running("serve", "--port", str(port), *arguments) as server:
            server.url = f"http://127.0.0.1:{port}"
            wait_for(lambda: answer_to(f"{server.url}/readyz") or server.poll() is not None)
            assert server.poll() is None
            yield server


def answer_to(url):
    with suppress(requests.RequestException):
        return requests.get(url, timeout=10).json()


def children_of(server, word):
    """The server's own processes whose command line has `word`."""
    found = []
    for child in server.children(recursive=True):
        with suppress(psutil.Error):
            if any(word in part for part in child.cmdline()):
                found.append(child)
    return found
