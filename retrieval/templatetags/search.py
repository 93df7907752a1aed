from django import template
from django.utils.html import format_html, format_html_join

from retrieval.models import Method
from retrieval.query import Query

register = template.Library()
CONTEXT_CHARACTERS = 70


@register.filter
def highlighted(text: str, query: Query) -> str:
    """The text with what an exact search found in it marked."""
    from retrieval.engine.texts import split_at, terms_of

    pieces = split_at(text, terms_of(query.text) if query.method == Method.EXACT else [])
    return format_html(
        "{}{}", format_html_join("", "{}<mark>{}</mark>", zip(pieces[::2], pieces[1::2], strict=False)), pieces[-1]
    )


@register.filter
def leading_up(text: str) -> str:
    return "…" + text[-CONTEXT_CHARACTERS:] if len(text) > CONTEXT_CHARACTERS else text


@register.filter
def trailing_off(text: str) -> str:
    return text[:CONTEXT_CHARACTERS] + "…" if len(text) > CONTEXT_CHARACTERS else text


@register.filter
def mark_of(query: Query, sentence_id: int) -> bool | None:
    return query.all_marks.get(sentence_id)
