"""Pages that cost the same however deep they lie: no count and no offset."""

import re
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from tipsmith.api.inputs import LARGEST_ID


def limit_field() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=1000, default=100, help_text=_("Rows on a page."))


class Paging(serializers.Serializer):
    cursor = serializers.CharField(required=False, help_text=_("Comes with the link in `next`."))
    limit = limit_field()


class KeysetPagination(BasePagination):
    """Follows the queryset's own order, whose keys are whole numbers and end with a unique one.

    The framework's CursorPagination seeks on the first key alone, and so cannot page through reviews by likes.
    """

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        paging = Paging(data=request.query_params)
        paging.is_valid(raise_exception=True)
        limit, keys = paging.validated_data["limit"], queryset.query.order_by
        assert keys[-1] in ("pk", "-pk"), "the order must end with the id"
        if cursor := paging.validated_data.get("cursor"):
            queryset = _after(queryset, keys, cursor)
        rows = list(queryset[: limit + 1])
        self.next = None
        if len(rows) > limit:
            cursor = ".".join(str(getattr(rows[limit - 1], key.lstrip("-"))) for key in keys)
            self.next = replace_query_param(request.build_absolute_uri(), "cursor", cursor)
        return rows[:limit]

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"next": self.next, "results": data})

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        link = {"type": ["string", "null"], "format": "uri", "description": str(_("The next page, if there is one."))}
        return {"type": "object", "properties": {"next": link, "results": schema}}


def _after(rows: QuerySet[Any], keys: tuple[str, ...], cursor: str) -> QuerySet[Any]:
    values = [int(part) for part in cursor.split(".")] if re.fullmatch(r"(\d{1,19}\.)+", f"{cursor}.") else []
    if len(values) != len(keys) or max(values) > LARGEST_ID:
        raise ValidationError({"cursor": [_("This is not a cursor of this list.")]})
    later = Q()
    for key, value in reversed(list(zip(keys, values, strict=True))):
        beyond = f"{key[1:]}__lt" if key.startswith("-") else f"{key}__gt"
        # The plain bound comes first so that the database can seek to it.
        later = Q((f"{beyond}e", value)) & (Q((beyond, value)) | later) if later else Q((beyond, value))
    return rows.filter(later)
