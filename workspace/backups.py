"""Back up and restore a workspace. A backup is one SQLite file, whichever database it came from.

That lets a later release open an old backup with its ordinary migrations.
"""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import GeneratedField, Model
from django.db.utils import ConnectionHandler

from workspace.audit import audit
from workspace.errors import Refusal
from workspace.schema import backup_path, copy_sqlite, is_behind

FILE = "backup"
ROWS_AT_ONCE = 100
APPS = ("workspace", "corpus", "annotation", "ranking", "retrieval")


def back_up(target: Path) -> None:
    """Write the workspace as it is at one moment, while people keep working. The file appears whole or not at all."""
    if target.exists():
        raise Refusal("%(path)s already exists. Name a new file.", path=target)
    if not target.parent.is_dir():
        raise Refusal("There is no folder %(path)s.", path=target.parent)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch, target.name)
        draft.touch(mode=0o600)
        if connection.vendor == "sqlite":
            copy_sqlite(connection.settings_dict["NAME"], draft)
        with _opened(draft):
            if connection.vendor != "sqlite":
                with transaction.atomic(), transaction.atomic(FILE), connection.cursor() as cursor:
                    cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
                    _copy_rows(DEFAULT_DB_ALIAS, FILE)
            # Whoever holds a backup must not hold people's sign-ins.
            Session.objects.using(FILE).all().delete()
        draft.rename(target)


def restore(source: Path, replace: bool = False) -> Path | None:
    """Make this workspace what the backup holds, all or nothing. Returns where replaced contents were kept."""
    with tempfile.TemporaryDirectory(dir=settings.DATA) as scratch:
        copy = Path(scratch, "backup.sqlite3")
        _copy_checked(source, copy)
        kept = None
        if any(apps.get_model(name).objects.exists() for name in ("workspace.Person", "corpus.Song")):
            if not replace:
                raise Refusal("This workspace is in use. Restore into an empty one, or add --replace.")
            back_up(kept := backup_path("before-restore"))
        with _opened(copy), transaction.atomic():
            _copy_rows(FILE, DEFAULT_DB_ALIAS)
            Session.objects.all().delete()
            audit(None, "Restored the backup %(name)s.", name=source.name)
    return kept


def _copy_checked(source: Path, copy: Path) -> None:
    if not source.is_file():
        raise Refusal("There is no file %(path)s.", path=source)
    try:
        copy_sqlite(source, copy)
        with closing(sqlite3.connect(copy)) as database:
            database.execute("SELECT count(*) FROM workspace_person")
            if database.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("failed its integrity check")
    except sqlite3.DatabaseError as error:
        raise Refusal("%(path)s is not a whole Tipsmith backup (%(why)s).", path=source, why=error) from error


@contextmanager
def _opened(path: Path) -> Iterator[None]:
    """Make the file the database called FILE, at this release's schema."""
    options = {"init_command": "PRAGMA journal_mode=DELETE; PRAGMA secure_delete=ON"}
    described = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}
    connections[FILE] = ConnectionHandler({DEFAULT_DB_ALIAS: {}, FILE: described}).create_connection(FILE)
    try:
        if is_behind(FILE):
            call_command("migrate", database=FILE, verbosity=0)
        yield
    finally:
        connections[FILE].close()
        del connections[FILE]


def stored_models() -> list[type[Model]]:
    return [model for model in apps.get_models(include_auto_created=True) if model._meta.app_label in APPS]


def _copy_rows(source: str, target: str) -> None:
    """Replace the target's rows, ids included. Foreign keys are checked at commit, so order does not matter."""
    database, models = connections[target], stored_models()
    quote = database.ops.quote_name
    with database.cursor() as cursor:
        for model in models:
            table = quote(model._meta.db_table)
            fields = [field for field in model._meta.concrete_fields if not isinstance(field, GeneratedField)]
            columns = ", ".join(quote(str(field.column)) for field in fields)
            insert = f"INSERT INTO {table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
            cursor.execute(f"DELETE FROM {table}")
            rows = model._base_manager.using(source).order_by().values_list(*(field.attname for field in fields))
            prepared = (
                [field.get_db_prep_save(value, database) for field, value in zip(fields, row, strict=True)]
                for row in rows.iterator(ROWS_AT_ONCE)
            )
            while batch := list(islice(prepared, ROWS_AT_ONCE)):
                cursor.executemany(insert, batch)
        for statement in database.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
