"""The schema, as JSON and as a page. Both are public, since they hold none of the workspace's data."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_safe

from workspace.models import Role

Node = dict[str, Any]


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(_schema(request.LANGUAGE_CODE), json_dumps_params={"ensure_ascii": False})


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "api/reference.html", {"areas": _areas(request.LANGUAGE_CODE)})


def _schema(language: str) -> Node:
    # Few processes ever need the generator, which weighs several megabytes.
    from tipsmith.api.schema import schema_in

    return schema_in(language)


@cache
def _areas(language: str) -> list[Node]:
    """Each part of the API with its endpoints, drawn once, as they are the same for everyone."""
    whole = _schema(language)
    shapes = whole["components"]["schemas"]
    areas = {tag["name"]: tag | {"operations": []} for tag in whole["tags"]}
    for path, methods in whole["paths"].items():
        for method, operation in methods.items():
            context = {"method": method.upper(), "path": path.removeprefix("/api/v1/")} | _operation(operation, shapes)
            areas[operation["tags"][0]]["operations"].append(render_to_string("api/operation.html", context))
    return list(areas.values())


def _operation(operation: Node, shapes: Node) -> Node:
    parameters = [
        _field(one["name"], one["schema"] | {"description": one.get("description", "")}, one.get("required", False))
        for one in operation.get("parameters", [])
        if one["in"] == "query"
    ]
    takes = operation.get("requestBody", {}).get("content", {})
    status, answer = next(iter(operation["responses"].items()))
    gives = answer.get("content", {})
    return {
        "id": operation["operationId"],
        "summary": operation["summary"],
        "about": _with_code(operation.get("description", "")),
        "roles": [Role(role).label for role in operation["x-roles"]],
        "read_only": operation["x-read-only"],
        "parameters": parameters,
        "takes": ", ".join(takes),
        "body": [field for media in takes.values() for field in _fields(media["schema"], shapes)],
        "status": status,
        "gives": ", ".join(gives),
        "answer": [
            field | {"required": False} for media in gives.values() for field in _fields(media["schema"], shapes)
        ],
    }


def _fields(node: Node, shapes: Node, prefix: str = "") -> Iterator[Node]:
    """An object's fields, and theirs in turn, under paths such as `results[].song.title`."""
    node = _resolved(node, shapes)
    if "items" in node:
        yield from _fields(node["items"], shapes, f"{prefix[:-1]}[].")
    for name, inner in node.get("properties", {}).items():
        yield _field(name, _resolved(inner, shapes), name in node.get("required", [])) | {"prefix": prefix}
        yield from _fields(inner, shapes, f"{prefix}{name}.")


def _resolved(node: Node, shapes: Node) -> Node:
    """The node with its reference followed and its alternatives, such as null, merged in."""
    if "$ref" in node:
        return shapes[node["$ref"].rpartition("/")[2]] | {"description": ""}
    parts = [_resolved(part, shapes) for part in node.get("allOf") or node.get("oneOf") or []]
    return parts[0] | node | {"type": [part["type"] for part in parts]} if parts else node


def _type_of(node: Node) -> str:
    types = node.get("type") or "object"
    names = {"string": {"binary": "file", "date-time": "time"}.get(node.get("format", ""), "string")}
    if "items" in node:
        names["array"] = f"[{_type_of(node['items'])}]"
    return " | ".join(names.get(one, one) for one in ([types] if isinstance(types, str) else types))


def _field(name: str, node: Node, required: bool) -> Node:
    return {
        "name": name,
        "type": _type_of(node),
        "required": required,
        "choices": [choice for choice in node.get("enum", []) if choice],
        "default": json.dumps(node["default"]) if node.get("default") not in (None, "") else "",
        "note": _with_code(node.get("description", "")),
    }


def _with_code(text: str) -> SafeString:
    return mark_safe(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))
