import zlib

from django.db import connection


def serialise(name: str) -> None:
    """Let transactions that give the same name go one after another, from here to their commit.

    Ids that they insert then become visible in order. SQLite's transactions already run one at a time.
    """
    assert connection.in_atomic_block, "serialise() needs a transaction"
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [zlib.crc32(name.encode())])
