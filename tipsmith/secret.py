"""The secret key of a single-machine workspace."""

import secrets
from pathlib import Path

from filelock import FileLock


def stored_secret(folder: Path) -> str:
    """Return the folder's key, making it once however many processes start together."""
    path = folder / "secret-key"
    if not path.exists():
        with FileLock(folder / "setup.lock"):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(50))
                draft.rename(path)
    return path.read_text()
