from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils.translation import gettext_noop

from annotation.campaigns import leave_campaigns
from annotation.models import Campaign
from workspace.attempts import Attempt
from workspace.jobs import job
from workspace.models import Lane, Person, Role


@job("annotation.fill", gettext_noop("Drawing a campaign's sentences"), Lane.PROMPT, Role.INSPECTOR)
def fill(attempt: Attempt, pk: int, had: int, selection: dict[str, Any]) -> dict[str, int]:
    from annotation.sampling import Selection, fill_in_batches

    campaign = Campaign.objects.filter(pk=pk).first()
    return {"items": fill_in_batches(attempt, campaign, Selection(**selection), had) if campaign else 0}


@job("annotation.import", gettext_noop("Importing labels"), Lane.PROMPT, Role.INSPECTOR)
def import_labels(attempt: Attempt, file: str, campaign: str) -> None:
    from annotation.exchange.importing import store_labels

    store_labels(attempt, file, campaign)


@receiver(post_save, sender=Person)
def free_seats(instance: Person, created: bool, **_: Any) -> None:
    if not created and not (instance.is_active and instance.is_annotator):
        leave_campaigns(instance)
