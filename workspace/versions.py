"""Model versions: stored whole in the database, unpacked on each machine when first needed."""

import tempfile
import uuid
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Max
from filelock import FileLock

from workspace import stored
from workspace.audit import audit
from workspace.errors import Refusal
from workspace.locks import serialise
from workspace.models import ModelVersion, Person


def live(kind: str) -> ModelVersion | None:
    """The version in use of a kind that has no starter."""
    return ModelVersion.objects.filter(kind=kind, is_live=True).first()


def current(kind: str) -> ModelVersion:
    """The version in use of a kind that has a starter."""
    starter = {"uid": f"starter-{kind}", "is_live": True}
    return live(kind) or ModelVersion.objects.get_or_create(kind=kind, number=0, defaults=starter)[0]


def folder_of(version: ModelVersion) -> Path:
    """The version's files on this machine. The folder appears by rename, so it is whole or absent."""
    if version.number == 0:
        return settings.STARTERS[version.kind]
    folder = settings.CACHE / "versions" / version.uid
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            if not folder.exists():
                draft = Path(scratch, "files")
                for name in stored.names(f"{version.uid}/"):
                    path = draft / Path(name).relative_to(version.uid)
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(stored.read(name))
                draft.rename(folder)
    return folder


@transaction.atomic
def add(kind: str, folder: Path, report: dict[str, Any], by: Person | None = None) -> ModelVersion:
    """Store the files of `folder` as the kind's next version, not yet live."""
    serialise("versions")
    last = ModelVersion.objects.filter(kind=kind).aggregate(last=Max("number"))["last"] or 0
    uid = uuid.uuid4().hex
    for path in folder.rglob("*"):
        if path.is_file():
            stored.save(f"{uid}/{path.relative_to(folder).as_posix()}", path.read_bytes())
    return ModelVersion.objects.create(kind=kind, number=last + 1, uid=uid, report=report, created_by=by)


@transaction.atomic
def promote(version: ModelVersion, by: Person | None = None) -> None:
    serialise("versions")
    previous = current(version.kind) if version.kind in settings.STARTERS else live(version.kind)
    if previous != version:
        version.replaced = previous
        _switch_to(version, by)


@transaction.atomic
def roll_back(kind: str, by: Person | None = None) -> ModelVersion:
    """Return to the version that the live one replaced."""
    serialise("versions")
    version = live(kind)
    if version is None or version.replaced is None:
        raise Refusal("There is no earlier model to go back to.")
    _switch_to(version.replaced, by)
    return version.replaced


@transaction.atomic
def discard(version: ModelVersion) -> None:
    stored.delete(*stored.names(f"{version.uid}/"))
    version.delete()


def _switch_to(version: ModelVersion, by: Person | None) -> None:
    ModelVersion.objects.filter(kind=version.kind).update(is_live=False)
    version.is_live = True
    version.save(update_fields=["is_live", "replaced"])
    audit(by, "Put version %(number)s of the %(kind)s model in use.", number=version.number, kind=version.kind)
