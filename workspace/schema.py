"""Bring a workspace's database to this release's schema, safely."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from filelock import FileLock

from workspace.errors import Refusal
from workspace.locks import serialise


def prepare() -> None:
    """Create or upgrade the database. A SQLite one is copied to the backups folder first."""
    connection = connections[DEFAULT_DB_ALIAS]
    if not is_behind(DEFAULT_DB_ALIAS):
        return
    with FileLock(settings.DATA / "setup.lock"):
        if connection.vendor != "sqlite":
            with transaction.atomic():
                serialise("schema")
                call_command("migrate", verbosity=0)
        elif is_behind(DEFAULT_DB_ALIAS):
            if connection.introspection.table_names():
                copy_sqlite(connection.settings_dict["NAME"], backup_path("before-upgrade"))
            call_command("migrate", verbosity=0)


def is_behind(alias: str) -> bool:
    """Whether migrations are pending. Refuses a database that a newer release has written to."""
    executor = MigrationExecutor(connections[alias])
    if executor.loader.applied_migrations.keys() - executor.loader.disk_migrations.keys():
        raise Refusal("This workspace was written by a newer version of Tipsmith. Upgrade Tipsmith to open it.")
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def backup_path(occasion: str) -> Path:
    folder = settings.DATA / "backups"
    folder.mkdir(exist_ok=True)
    return folder / f"{occasion}-{timezone.now():%Y%m%d-%H%M%S-%f}.sqlite3"


def copy_sqlite(source: Path, target: Path) -> None:
    """A consistent copy, even while others write to the source."""
    with closing(sqlite3.connect(source)) as reader, closing(sqlite3.connect(target, timeout=60)) as writer:
        reader.backup(writer)
