"""The framework's errors, in the shape that `workspace.views.failures` gives to all others."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import HttpResponse
from django.utils.translation import gettext as _
from rest_framework.exceptions import APIException, Throttled, ValidationError
from rest_framework.settings import api_settings

from corpus.files.cells import storable
from retrieval.upkeep import NotReady
from workspace.messages import message_of
from workspace.views.failures import failure

MOST_FAULTS = 20


def error_response(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    """None leaves a Refusal, a 404 or a fault to the middleware and handlers that serve the pages."""
    request = context["request"]
    if isinstance(error, RequestDataTooBig):
        return failure(request, _("The body is too large. Send long lists of reviews as a file."), 413)
    if isinstance(error, NotReady):
        # Not its 503: the server is well, and a proxy or a monitor must not think otherwise.
        return failure(request, message_of(error), 409)
    if isinstance(error, ValidationError):
        fields = dict(islice(_faults(error.detail), MOST_FAULTS))
        name, messages = next(iter(fields.items()))
        return failure(request, f"{name}: {messages[0]}" if name else messages[0], 400, fields=fields)
    if isinstance(error, Throttled):
        seconds = getattr(error, "wait", None) or 60
        response = failure(request, _("Too many requests. Wait %(seconds)s s.") % {"seconds": seconds}, 429)
        response["Retry-After"] = seconds
        return response
    if isinstance(error, APIException):
        response = failure(request, storable(str(error.detail)), error.status_code)
        if error.status_code == 401:
            response["WWW-Authenticate"] = "Bearer"
        return response
    return None


def _faults(detail: Any, path: str = "") -> Iterator[tuple[str, list[str]]]:
    """Messages by dotted path, such as `song.title`. They may quote the input, half an emoji and all."""
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _faults(inner, path if key == api_settings.NON_FIELD_ERRORS_KEY else f"{path}.{key}")
    else:
        yield storable(path.removeprefix(".")), [storable(message) for message in detail]
