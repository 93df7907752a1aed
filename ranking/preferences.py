"""The team's ranking settings."""

from dataclasses import asdict

from django.db import transaction

from ranking.engine.settings import Settings
from ranking.models import SavedSettings
from ranking.scheduling import rank_all_later
from workspace.audit import audit
from workspace.models import Person


def current_settings() -> Settings:
    saved = SavedSettings.objects.first()
    return Settings(**saved.values) if saved else Settings()


@transaction.atomic
def save_settings(settings: Settings, by: Person) -> None:
    """Proposals are renewed in the background; decisions stay."""
    if settings != current_settings():
        SavedSettings.objects.update_or_create(pk=1, defaults={"values": asdict(settings)})
        audit(by, "Changed the ranking settings.")
        rank_all_later(by)
