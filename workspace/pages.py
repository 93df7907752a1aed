"""What list and form pages share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.paginator import Page, Paginator
from django.forms import BaseForm
from django.http import HttpRequest

from workspace.errors import Refusal
from workspace.messages import message_of


def page_of(request: HttpRequest, rows: Any, size: int = 50) -> Page:
    """The page that the address asks for; `pager.html` draws its links."""
    return Paginator(rows, size).get_page(request.GET.get("page"))


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Show a Refusal on the form, which keeps what the person typed."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, message_of(refusal))
