"""Who is calling, whether they may, and how often."""

from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed, MethodNotAllowed, NotAuthenticated, PermissionDenied
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle

from workspace.models import Person, Token
from workspace.people import token_for


class Call(Request):
    """A request that has passed `HoldsRole`."""

    user: Person
    auth: Token


class BearerToken(TokenAuthentication):
    """The only way in. A browser's cookie does not count, so no other site can make a call in someone's name."""

    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[Person, Token]:
        if not (token := token_for(key)):
            raise AuthenticationFailed(_("This token is unknown or has been revoked."))
        return token.person, token


class HoldsRole(BasePermission):
    def has_permission(self, request: Any, view: Any) -> bool:
        if not (endpoint := view.endpoint):
            raise MethodNotAllowed(request.method)
        if not request.auth:
            raise NotAuthenticated(_("Send the header “Authorization: Bearer TOKEN”. An admin makes tokens."))
        if request.auth.read_only and not endpoint.for_players:
            raise PermissionDenied(_("A read-only token sees approved tips alone."))
        if endpoint.roles and not request.user.holds(*endpoint.roles):
            raise PermissionDenied(_("Your roles do not allow this. An admin can change them."))
        return True


class TokenThrottle(SimpleRateThrottle):
    def get_rate(self) -> str | None:
        return f"{settings.API_RATE}/minute" if settings.API_RATE > 0 else None

    def get_cache_key(self, request: Any, view: Any) -> str:
        return f"api-calls:{request.auth.digest}"
