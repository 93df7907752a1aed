from django.urls import path

from ranking.views import audits, desk, models, queue, settings

app_name = "ranking"
urlpatterns = [
    path("desk/", queue.song_queue, name="queue"),
    path("desk/tips.<slug:format>", queue.export, name="export"),
    path("desk/<int:song>/", desk.song_desk, name="desk"),
    path("desk/<int:song>/act/", desk.act, name="act"),
    path("desk/<int:song>/tips.<slug:format>", queue.export, name="export_song"),
    path("models/", models.models, name="models"),
    path("models/retrain/", models.retrain, name="retrain"),
    path("models/<int:number>/roll-back/", models.roll_back, name="roll_back"),
    path("models/<int:number>/promote/", models.promote, name="promote"),
    path("models/audits/", audits.audits, name="audits"),
    path("models/settings/", settings.ranking_settings, name="settings"),
]
