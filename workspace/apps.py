from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class WorkspaceConfig(AppConfig):
    name = "workspace"

    def ready(self) -> None:
        # Each app's `tasks` module registers its jobs and the receivers that start them.
        autodiscover_modules("tasks")
