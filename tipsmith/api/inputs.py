"""Reading a request: its body, and the fields and filters that several resources share."""

from collections.abc import Iterable, Mapping
from typing import Any

import django_filters
from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import parsers, serializers
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.negotiation import DefaultContentNegotiation

from annotation.criteria import BY_NUMBER, numbers_in, to_mask
from corpus.files import documents, limits
from corpus.files.cells import storable
from corpus.files.contents import ENCODINGS

Values = dict[str, Any]

LARGEST_ID = 2**63 - 1


class AlwaysJSON(DefaultContentNegotiation):
    """Ignores `Accept`: an export names its format in its path, and all else is JSON."""

    def select_renderer(self, request: Any, renderers: Any, format_suffix: str | None = None) -> tuple[Any, str]:
        return renderers[0], renderers[0].media_type


class JSONParser(parsers.JSONParser):
    def parse(self, *args: Any, **kwargs: Any) -> Any:
        try:
            value = super().parse(*args, **kwargs)
        except RecursionError:
            raise documents.too_deep() from None
        except ParseError as error:
            raise ParseError(_("The body is not valid JSON: %(fault)s") % {"fault": error.__context__}) from error
        documents.check_depth(value)
        return value


def refuse_unknown(given: Iterable[str], known: Iterable[str]) -> None:
    """A misspelt field or filter must not pass for one that was left out."""
    if unknown := set(given) - set(known):
        raise ValidationError({min(unknown)[:100]: [_("This name is not known here.")]})


class Input(serializers.Serializer):
    """The base of every body and query string."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping):
            refuse_unknown(data, self.fields)
        return super().to_internal_value(data)


class Upload(Input):
    """The base of bodies that carry a file. They are multipart, and `file` arrives as its bytes and name."""

    file = serializers.FileField(allow_empty_file=True)
    encoding = serializers.ChoiceField(list(ENCODINGS), default="", help_text=_("Detected if left out."))

    def validate_file(self, file: Any) -> tuple[bytes, str]:
        limits.check_file_size(file.size)
        return file.read(), storable(file.name)


class Whole(serializers.IntegerField):
    """A number from 0 that any database can hold."""

    def __init__(self, min_value: int = 0, max_value: int = LARGEST_ID, **options: Any) -> None:
        super().__init__(min_value=min_value, max_value=max_value, **options)


class Row(serializers.PrimaryKeyRelatedField):
    """An id, which arrives as its row."""

    def __init__(self, queryset: QuerySet[Any], **options: Any) -> None:
        super().__init__(queryset=queryset, pk_field=Whole(), **options)


class Several(serializers.ListField):
    """A list that is refused for its length before its items are read, which the framework does only after."""

    def __init__(self, max_length: int = 1000, **options: Any) -> None:
        super().__init__(max_length=max_length, **options)
        self.most = max_length

    def run_child_validation(self, data: Any) -> list[Any]:
        if len(data) > self.most:
            self.fail("max_length", max_length=self.most)
        return super().run_child_validation(data)


class Rows(Several):
    """A list of ids, which arrives as their rows, read in one query."""

    def __init__(self, queryset: QuerySet[Any], **options: Any) -> None:
        super().__init__(child=Whole(), **options)
        self.queryset = queryset

    def run_child_validation(self, data: Any) -> list[Any]:
        ids = super().run_child_validation(data)
        rows = self.queryset.in_bulk(ids)
        if missing := [pk for pk in ids if pk not in rows]:
            raise ValidationError(_("Nothing has the id %(id)s.") % {"id": missing[0]})
        return [rows[pk] for pk in ids]


class Criteria(Several):
    """Criteria are a list of numbers in JSON, and a mask in the product."""

    child = serializers.IntegerField(min_value=min(BY_NUMBER), max_value=max(BY_NUMBER))

    def run_validation(self, *args: Any, **kwargs: Any) -> Any:
        return to_mask(super().run_validation(*args, **kwargs))

    def to_representation(self, data: Any) -> list[int]:
        return numbers_in(data)


@extend_schema_field({"type": "integer", "minimum": 0})
class IdFilter(django_filters.Filter):
    field_class = forms.IntegerField

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, min_value=0, max_value=LARGEST_ID, **options)


@extend_schema_field({"type": "boolean"})
class YesNoFilter(django_filters.TypedChoiceFilter):
    """django-filter's own takes a value that it cannot read for no filter at all."""

    def __init__(self, *args: Any, **options: Any) -> None:
        choices = [(spelling, spelling) for spelling in ("true", "false", "True", "False")]
        super().__init__(*args, choices=choices, coerce=lambda text: text.lower() == "true", **options)
