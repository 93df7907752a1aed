"""Who may open what."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _
from django_htmx.middleware import HtmxDetails

from workspace.models import Person, Role

View = Callable[..., HttpResponseBase]


class Request(HttpRequest):
    """A request that has passed `allow`."""

    user: Person
    htmx: HtmxDetails


def is_scripted(request: HttpRequest) -> bool:
    """Whether htmx or one of our scripts sent the request, and so wants a fragment rather than a page."""
    return "HX-Request" in request.headers


def allow(*roles: Role) -> Callable[[View], View]:
    """Admit signed-in people who hold any of `roles`, or all signed-in people if none is named."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not isinstance(request.user, Person):
                if is_scripted(request):
                    # A redirect would throw away what the person was about to send.
                    return HttpResponse(_("Your sign-in has expired."), "text/plain; charset=utf-8", status=401)
                return redirect_to_login(request.get_full_path())
            if roles and not request.user.holds(*roles):
                raise PermissionDenied
            return view(request, *args, **kwargs)

        return guarded

    return decorate
