"""What the benchmarks share: a scratch workspace, a real server, a signed-in client, and fast made-up rows."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import django
import psutil
import requests

CSRF = "b" * 32


@contextmanager
def workspace(keep: Path | None = None) -> Iterator[Path]:
    """Set Django up on a SQLite workspace, in `keep` or in a scratch folder. Child processes inherit it."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        os.environ.update(TIPSMITH_DATA=str(folder), DJANGO_SETTINGS_MODULE="tipsmith.settings")
        os.environ.update(DATABASE_URL="", BROKER_URL="", TIPSMITH_LOG_LEVEL="WARNING")
        django.setup()
        from workspace import schema

        schema.prepare()
        yield folder


def beside_label_studio(figure: str, ours: float) -> None:
    """Print the ratio, if `python -m benchmarks` measured Label Studio earlier in this run."""
    if theirs := json.loads(os.getenv("LABEL_STUDIO_FIGURES", "{}")).get(figure):
        print(f"  Label Studio: {theirs:,.1f}, which is {theirs / ours:.1f}x")


def command(*arguments: str | Path) -> tuple[float, float]:
    """Run a `tipsmith` command. Returns seconds and peak megabytes."""
    started, quiet = time.perf_counter(), subprocess.DEVNULL
    child = subprocess.Popen([sys.executable, "-m", "tipsmith", *arguments], stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"tipsmith {arguments[0]} failed.")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


class Server(psutil.Popen):
    url: str

    def web_megabytes(self) -> float:
        web = [child for child in self.children(recursive=True) if "gunicorn" in child.cmdline()]
        return max(child.memory_info().rss for child in web) / 1e6


@contextmanager
def serving(*options: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with Server(
        [sys.executable, "-m", "tipsmith", "serve", f"--port={port}", *options], stdout=subprocess.DEVNULL
    ) as server:
        server.url = f"http://127.0.0.1:{port}"
        try:
            while server.poll() is None:
                with suppress(requests.ConnectionError):
                    requests.get(f"{server.url}/sign-in/")
                    break
                time.sleep(0.1)
            yield server
        finally:
            server.terminate()


def signed_in(person: Any) -> requests.Session:
    from django.test import Client

    client, session = Client(), requests.Session()
    client.force_login(person)
    session.trust_env = False
    session.cookies.update({"sessionid": client.cookies["sessionid"].value, "csrftoken": CSRF})
    session.headers["X-CSRFToken"] = CSRF
    return session


def insert(example: Any, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Rows like `example` but for the named columns. The ORM would take minutes over a million."""
    from django.db import connection

    fields = [f for f in example._meta.concrete_fields if not (f.column in names or f.primary_key or f.generated)]
    rest = [field.get_db_prep_save(getattr(example, field.attname), connection) for field in fields]
    columns = ", ".join(f'"{column}"' for column in [*names, *(field.column for field in fields)])
    sql = f"INSERT INTO {example._meta.db_table} ({columns}) VALUES ({', '.join(['%s'] * (len(names) + len(rest)))})"
    with connection.cursor() as cursor:
        cursor.executemany(sql, ([*row, *rest] for row in rows))
