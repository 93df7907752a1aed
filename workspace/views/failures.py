"""Every failure is one sentence: a page for people, bare text for scripts, and JSON for the API."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from workspace.access import is_scripted

# Python 3.13 renames these two statuses, and a code that programs read must not change with it.
CODES = {413: "too_large", 422: "refused"}


def failure(request: HttpRequest, message: str, status: int, **details: object) -> HttpResponse:
    if request.path.startswith("/api/v1/"):
        error = {"code": CODES.get(status) or HTTPStatus(status).name.lower(), "message": message, **details}
        return JsonResponse({"error": error}, status=status, json_dumps_params={"ensure_ascii": False})
    if is_scripted(request):
        return HttpResponse(message, "text/plain; charset=utf-8", status=status)
    if status >= 500:
        # Without the request, nothing asks the database who is signed in.
        return HttpResponse(render_to_string("failure.html", {"message": message}), status=status)
    return render(request, "failure.html", {"message": message}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return failure(request, _("The request is too large, malformed, or meant for another host name."), 400)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return failure(request, _("Your roles do not allow this. An admin can change them."), 403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return failure(request, _("There is nothing at this address."), 404)


def broken(request: HttpRequest) -> HttpResponse:
    return failure(request, _("The server failed. Try again; if it keeps failing, its log says why."), 500)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return failure(request, _("This page is too old to send. Reload it and try again."), 403)


def locked_out(request: HttpRequest, *details: object) -> HttpResponse:
    return failure(request, _("Too many failed sign-ins. Try again in 15 minutes."), 429)
