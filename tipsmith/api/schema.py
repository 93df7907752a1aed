"""The OpenAPI schema, read off the endpoints' declarations."""

from functools import cache
from typing import Any, cast

from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiResponse
from rest_framework import serializers

from tipsmith.api.access import BearerToken
from tipsmith.api.endpoints import Endpoint, Resource
from tipsmith.api.paging import Paging

# By the module of `resources`, in the order of the reference page.
AREAS = {
    "feed": _("For a player"),
    "imports": _("Submitting reviews"),
    "songs": _("Songs"),
    "tips": _("Tips"),
    "search": _("Search"),
    "impressions": _("Saved impressions"),
    "campaigns": _("Campaigns"),
    "labelling": _("Labelling"),
    "inspection": _("Inspection"),
    "agreement": _("Agreement"),
    "labels": _("Data set"),
    "label_files": _("Importing and exporting labels"),
    "models": _("Models"),
    "jobs": _("Jobs"),
    "people": _("People"),
}


class Fault(serializers.Serializer):
    code = serializers.CharField(help_text=_("The status by name, such as `not_found`."))
    message = serializers.CharField(help_text=_("For people, in the language of `Accept-Language`."))
    fields = serializers.DictField(  # type: ignore[assignment]
        child=serializers.ListField(child=serializers.CharField()),
        required=False,
        help_text=_("With a 400: what is wrong with each field or parameter."),
    )


class Error(serializers.Serializer):
    error = Fault()


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerToken
    name = "token"
    priority = 1

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class EndpointSchema(AutoSchema):
    @property
    def endpoint(self) -> Endpoint:
        return cast(Resource, self.view).endpoints[self.method.lower()]

    def get_operation_id(self) -> str:
        return self.endpoint.view.__name__

    def get_summary(self) -> str:
        return str(self.endpoint.summary)

    def get_description(self) -> str:  # type: ignore[override]
        return str(self.endpoint.about)

    def get_tags(self) -> list[str]:
        return [self.endpoint.view.__module__.rpartition(".")[2]]

    def get_extensions(self) -> dict[str, Any]:
        return {"x-roles": [role.value for role in self.endpoint.roles], "x-read-only": self.endpoint.for_players}

    def get_override_parameters(self) -> list[Any]:
        return [query for query in (self.endpoint.query, self.endpoint.lists and Paging) if query]

    def get_filter_backends(self) -> list[Any]:
        return [DjangoFilterBackend] if self.endpoint.filters else []

    def get_request_serializer(self) -> Any:
        return self.endpoint.takes

    def get_response_serializers(self) -> Any:
        endpoint, done = self.endpoint, _("Done")
        if endpoint.downloads:
            responses: dict[Any, Any] = {(200, *endpoint.downloads): OpenApiResponse(bytes, done)}
        elif shape := endpoint.lists(many=True) if endpoint.lists else endpoint.gives:
            responses = {endpoint.status: OpenApiResponse(shape, done)}
        else:
            responses = {204: OpenApiResponse(None, done)}
        if self.method == "GET" and not endpoint.downloads:
            responses[304] = OpenApiResponse(None, _("Unchanged since the ETag in `If-None-Match`."))
        return responses | {"default": OpenApiResponse(Error, _("Refused or failed"))}


def tighten(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Say what the framework cannot know: a body admits no other field, and an answer leaves none out."""
    for name, shape in result["components"]["schemas"].items():
        shape.pop("description", None)  # a docstring, which is about the code
        if name.endswith("Request"):
            shape["additionalProperties"] = False
        elif name != Fault.__name__:
            shape["required"] = list(shape["properties"])
    return result


@cache
def schema_in(language: str) -> dict[str, Any]:
    with translation.override(language):
        tags = [{"name": name, "description": str(title)} for name, title in AREAS.items()]
        return SchemaGenerator().get_schema(public=True) | {"tags": tags}
