"""Turn stored templates and errors into sentences in the reader's language."""

import errno
from collections.abc import Mapping
from typing import Any

from django.db import DatabaseError
from django.utils.translation import gettext

from workspace.errors import Refusal


class DiskFull(Refusal):
    status = 507


def storable(message: Any) -> Any:
    """A Refusal, or anything else with a template and values, as JSON. A value may be such a message itself."""
    if hasattr(message, "template"):
        return {"template": message.template, "values": {name: storable(v) for name, v in message.values.items()}}
    return message if isinstance(message, int | float | dict) else str(message)


def translated(template: str, values: Mapping[str, object]) -> str:
    parts = {name: storable(value) for name, value in values.items()}
    return gettext(template) % {name: translated(**v) if isinstance(v, dict) else v for name, v in parts.items()}


def message_of(refusal: Refusal) -> str:
    return translated(refusal.template, refusal.values)


def as_refusal(error: BaseException) -> Refusal | None:
    """The error as something that a person can act on, or None if it is a fault of ours."""
    if isinstance(error, Refusal):
        return error
    cause = error.__cause__ if isinstance(error, DatabaseError) else error
    if (
        getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(cause, "sqlite_errorname", None) == "SQLITE_FULL"
        or getattr(cause, "sqlstate", None) == "53100"
    ):
        return DiskFull("The disk is full, so this was not saved. Free some space and try again.")
    return None
