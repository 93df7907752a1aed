from dataclasses import fields
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.campaigns import possible_annotators
from ranking.engine.settings import LIMITS, Formula, Settings
from ranking.models import Tip

DESK_ACTIONS = ["undo", "more", "rank", "edit", "up", "down", "approved", "proposed", *Tip.Reason.values]


class TipActionForm(forms.Form):
    action = forms.ChoiceField(choices=[(action, action) for action in DESK_ACTIONS])
    tip = forms.IntegerField(required=False)
    revision = forms.IntegerField(required=False)
    place = forms.IntegerField(required=False)
    text = forms.CharField(required=False)


def _number(field: type[forms.IntegerField], name: str, label: Any, help_text: Any = "") -> forms.IntegerField:
    low, high = LIMITS[name]
    return field(label=label, help_text=help_text, min_value=low, max_value=high)  # type: ignore[arg-type]


class SettingsForm(forms.Form):
    top = _number(forms.IntegerField, "top", _("Tips for a song"))
    min_length = _number(forms.IntegerField, "min_length", _("Shortest tip, in characters"))
    max_length = _number(forms.IntegerField, "max_length", _("Longest tip, in characters"))
    floor = _number(
        forms.FloatField,
        "floor",
        _("Quality floor"),
        _("A sentence whose chance of being a tip is lower is never proposed. Raise it for fewer, safer tips."),
    )
    ready_floor = _number(
        forms.FloatField,
        "ready_floor",
        _("Quality floor for ready sentences"),
        _("For rows that were imported as ready sentences, and not cut from reviews."),
    )
    formula = forms.ChoiceField(
        label=_("Formula"),
        choices=[(Formula.TUNED.value, _("Tuned (recommended)")), (Formula.PAPER.value, _("As in the GenTMS paper"))],
        help_text=_("The paper's formula gives less precise tips, and lets one lie inside another."),
    )
    alpha = _number(forms.FloatField, "alpha", _("Weight of style (α)"), _("Against content and novelty."))
    damping = _number(forms.FloatField, "damping", _("TextRank damping (d)"))
    likes_base = _number(
        forms.IntegerField,
        "likes_base",
        _("Base for likes (m)"),
        _("A sentence counts once more each time that its likes multiply by this."),
    )
    topics = _number(forms.IntegerField, "topics", _("Topics in a song"))
    thorough = forms.BooleanField(
        label=_("Read every review with the large models"),
        required=False,
        help_text=_("Many times slower on big songs, for nearly the same tips."),
    )

    def settings(self) -> Settings:
        return Settings(**{field.name: self.cleaned_data[field.name] for field in fields(Settings)})


class AuditForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=200, help_text=_("Annotators see it."))
    songs = forms.IntegerField(label=_("Songs"), initial=10, min_value=1)
    annotators = forms.ModelMultipleChoiceField(
        possible_annotators(), label=_("Annotators"), widget=forms.CheckboxSelectMultiple
    )
