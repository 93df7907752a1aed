"""Tags and filters that every template has without loading them."""

from django import template
from django.template import Context
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext

from workspace import jobs
from workspace.models import Job

register = template.Library()


@register.simple_tag(takes_context=True)
def nav_link(context: Context, name: str, label: str) -> str:
    """A link that is marked as current on its page and the pages under it."""
    url = reverse(name)
    current = context["request"].path.startswith(url)
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, "page" if current else "false", label)


@register.filter
def job_title(job: Job) -> str:
    return gettext(jobs.KINDS[job.kind].title)


@register.filter
def thousands(number: int | None) -> str:
    return "–" if number is None else f"{number:,}"


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"
