"""Words and coordinates for criteria and kappa."""

from collections.abc import Sequence

from django import template
from django.utils.safestring import mark_safe
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from annotation.charts import Cell, kappa_place
from annotation.criteria import Criterion
from annotation.models import Item
from annotation.stats.kappa import Kappa, Undefined

register = template.Library()

_BANDS = {
    "poor": _("Worse than chance"),
    "slight": _("Slight agreement"),
    "fair": _("Fair agreement"),
    "moderate": _("Moderate agreement"),
    "substantial": _("Substantial agreement"),
    "almost perfect": _("Almost perfect agreement"),
}
_WHY_UNDEFINED = {
    Undefined.NO_ITEMS: (_("No item has two answers yet."),) * 2,
    Undefined.ALL_NO: (_("Every answer is no, so chance alone explains the agreement."), _("Nobody has ticked it.")),
    Undefined.ALL_YES: (_("Every answer is yes, so chance alone explains the agreement."), _("Every answer ticks it.")),
}


@register.filter
def name_of(criterion: Criterion) -> str:
    return criterion.name_in(get_language())


@register.filter
def figure(value: float | None) -> str:
    return gettext("Undefined") if value is None else f"{round(value, 2) + 0:.2f}".replace("-", "−")


@register.filter
def band(kappa: Kappa) -> str:
    return str(_BANDS[kappa.band]) if kappa.band else ""


@register.filter
def why_undefined(kappa: Kappa, of_criterion: bool = False) -> str:
    return str(_WHY_UNDEFINED[kappa.undefined][bool(of_criterion)]) if kappa.undefined else ""


@register.filter
def along(value: float) -> str:
    """Where a kappa falls on a horizontal axis."""
    return f"{kappa_place(value):.2%}"


@register.filter
def pair_cells(cells: Sequence[Cell | None]) -> str:
    """A row of the heat map. Fifty annotators make 2,500 cells, which a template's loop draws too slowly."""
    drawn = (
        f'<td class="heat-{cell.shade}">{figure(cell.value)}<small>{cell.items:,}</small></td>' if cell else "<td></td>"
        for cell in cells
    )
    return mark_safe("".join(drawn))


@register.filter
def tone(state: str) -> str:
    """The class of an item's badge."""
    return "warn" if state in Item.FOR_INSPECTION else "good" if state in Item.RESOLVED else ""
