"""A view declares once who may call it, what it takes and what it gives.

Permission, parsing, the answer and the OpenAPI schema all follow from that, so they cannot drift apart.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from django.http.response import HttpResponseBase
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import conditional_page
from django.views.decorators.vary import vary_on_headers
from django_filters import FilterSet
from rest_framework.generics import GenericAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from tipsmith.api.access import Call
from tipsmith.api.inputs import Input, JSONParser, Upload, Values, refuse_unknown
from tipsmith.api.paging import Paging
from workspace.models import Role
from workspace.views.failures import failure


@dataclass(frozen=True)
class Endpoint:
    view: Callable[..., Any]
    summary: Any
    roles: tuple[Role, ...]  # any of them; none means everyone with a token
    about: Any = ""
    for_players: bool = False  # a read-only token may call it
    takes: type[Input] | None = None  # handed to the view as `body`
    query: type[Input] | None = None  # handed to the view as `query`
    gives: type[Serializer] | None = None  # the shape of what the view returns
    lists: type[Serializer] | None = None  # the view returns an ordered queryset, to be filtered and paged
    filters: type[FilterSet] | None = None
    on_page: Callable[[Call, list[Any]], None] | None = None  # told which rows the caller is about to see
    downloads: Sequence[str] = ()  # the view returns a file of one of these media types
    status: int = 200


def endpoint(summary: Any, *roles: Role, **contract: Any) -> Callable[[Callable[..., Any]], Endpoint]:
    """Declare `view(request, **path)`. One that neither gives, lists nor downloads answers 204."""
    return lambda view: Endpoint(view, summary, roles, **contract)


def route(address: str, **by_method: Endpoint) -> URLPattern:
    """The endpoints at one address, by HTTP method. Every JSON answer to a GET has an ETag."""
    uploads = any(one.takes and issubclass(one.takes, Upload) for one in by_method.values())

    class Route(Resource):
        endpoints = by_method
        parser_classes = [MultiPartParser if uploads else JSONParser]
        filterset_class = by_method["get"].filters if "get" in by_method else None
        # Only the schema reads this, to learn which model the filters are for.
        queryset = filterset_class._meta.model._default_manager.none() if filterset_class else None

    private = cache_control(private=True, no_cache=True)(vary_on_headers("Authorization")(Route.as_view()))
    return path(address, conditional_page(private))


class Resource(GenericAPIView):
    endpoints: dict[str, Endpoint]

    @property
    def endpoint(self) -> Endpoint | None:
        return self.endpoints.get("get" if self.request.method == "HEAD" else str(self.request.method).lower())

    @property
    def allowed_methods(self) -> list[str]:
        return [method.upper() for method in self.endpoints]

    def answer(self, request: Call, **arguments: Any) -> HttpResponseBase:
        endpoint = self.endpoint
        assert endpoint, "HoldsRole refuses other methods"
        if endpoint.query:
            arguments["query"] = _parsed(endpoint.query(data=request.query_params))
        else:
            filters = endpoint.filters.base_filters if endpoint.filters else []
            refuse_unknown(request.query_params, [*filters, *(Paging().fields if endpoint.lists else [])])
        if endpoint.takes:
            # Django reads a chunked body as an empty one.
            if "Transfer-Encoding" in request.headers:
                return failure(request, _("Send the body with a Content-Length."), 411)
            arguments["body"] = _parsed(endpoint.takes(data=request.data, partial=request.method == "PATCH"))

        result = endpoint.view(request, **arguments)

        if endpoint.lists:
            rows = self.paginate_queryset(self.filter_queryset(result)) or []
            if endpoint.on_page:
                endpoint.on_page(request, rows)
            return self.get_paginated_response(endpoint.lists(rows, many=True).data)
        if endpoint.gives:
            return Response(endpoint.gives(result).data, endpoint.status)
        return result if endpoint.downloads else Response(status=204)

    get = post = put = patch = delete = answer


def _parsed(serializer: Input) -> Values:
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data
