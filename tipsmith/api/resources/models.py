"""The style model's versions, and the ranking settings."""

from dataclasses import replace
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from ranking import retraining
from ranking.engine.settings import LIMITS, Formula, Settings
from ranking.forms import SettingsForm
from ranking.models import STYLE
from ranking.preferences import current_settings, save_settings
from tipsmith.api.access import Call
from tipsmith.api.endpoints import endpoint
from tipsmith.api.inputs import Input, Values
from tipsmith.api.outputs import PersonName
from tipsmith.api.resources.jobs import JobSerializer
from workspace import versions
from workspace.models import Job, ModelVersion, Role


class Version(serializers.Serializer):
    number = serializers.IntegerField(help_text=_("0 is the starter model."))
    is_live = serializers.BooleanField()
    report = serializers.DictField(help_text=_("How it compared with the model then in use."))
    created_by = PersonName()
    created_at = serializers.DateTimeField()


class RankingSettings(Input):
    def get_fields(self) -> dict[str, Any]:
        """The settings page's, under the same names."""
        return {name: _setting(name, field.label) for name, field in SettingsForm.base_fields.items()}


def _setting(name: str, label: Any) -> serializers.Field:
    default = getattr(Settings(), name)
    if isinstance(default, Formula):
        return serializers.ChoiceField([formula.value for formula in Formula], help_text=label)
    if isinstance(default, bool):
        return serializers.BooleanField(help_text=label)
    number: Any = serializers.FloatField if isinstance(default, float) else serializers.IntegerField
    return number(min_value=LIMITS[name][0], max_value=LIMITS[name][1], help_text=label)


@endpoint(_("List the style model's versions, newest first"), Role.CURATOR, lists=Version)
def list_models(request: Call) -> QuerySet[ModelVersion]:
    versions.current(STYLE)  # the starter gets its row when it is first asked for
    return ModelVersion.objects.filter(kind=STYLE).select_related("created_by").order_by("-number", "pk")


@endpoint(_("Train a new version on the team's labels"), Role.CURATOR, gives=JobSerializer, status=202)
def retrain_model(request: Call) -> Job:
    return retraining.start_retraining(request.user)


@endpoint(_("Put a version in use"), Role.CURATOR, gives=Version)
def promote_model(request: Call, number: int) -> ModelVersion:
    retraining.promote(get_object_or_404(ModelVersion, kind=STYLE, number=number), request.user)
    return versions.current(STYLE)


@endpoint(_("Go back to the version used before"), Role.CURATOR, gives=Version)
def roll_back_model(request: Call) -> ModelVersion:
    return retraining.roll_back(request.user)


@endpoint(_("Get the ranking settings"), Role.CURATOR, gives=RankingSettings)
def get_ranking_settings(request: Call) -> Settings:
    return current_settings()


@endpoint(_("Change the ranking settings"), Role.CURATOR, takes=RankingSettings, gives=RankingSettings)
def change_ranking_settings(request: Call, body: Values) -> Settings:
    save_settings(replace(current_settings(), **body), request.user)
    return current_settings()
