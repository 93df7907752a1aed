from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from workspace.messages import as_refusal, message_of
from workspace.views.failures import failure


class RefusalMiddleware:
    """Show a Refusal from any view as its message, so that views need not catch it."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # PostgreSQL cannot even compare a string that holds a NUL.
        if "%00" in request.get_full_path():
            return failure(request, _("The address holds a NUL character."), 400)
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        refusal = as_refusal(error)
        return failure(request, message_of(refusal), refusal.status) if refusal else None
