from dataclasses import asdict

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from ranking.engine.settings import Settings
from ranking.forms import SettingsForm
from ranking.preferences import current_settings, save_settings
from workspace.access import Request, allow
from workspace.models import Role
from workspace.pages import refusals_on


@allow(Role.CURATOR)
def ranking_settings(request: Request) -> HttpResponse:
    shown = Settings() if "defaults" in request.GET else current_settings()
    form = SettingsForm(request.POST or None, initial=asdict(shown))
    if form.is_valid():
        with refusals_on(form):
            save_settings(form.settings(), request.user)
            messages.success(request, _("The settings are saved."))
            return redirect("ranking:settings")
    return render(request, "ranking/settings.html", {"form": form})
