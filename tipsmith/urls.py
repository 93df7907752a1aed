from django.urls import include, path
from django.views.i18n import set_language

from tipsmith import views
from workspace.views import failures

urlpatterns = [
    path("", views.home, name="home"),
    path("sample/load/", views.load_sample, name="load_sample"),
    path("sample/remove/", views.remove_sample, name="remove_sample"),
    path("language/", set_language, name="set_language"),
    path("api/", include("tipsmith.api.urls")),
    path("", include("annotation.urls")),
    path("", include("ranking.urls")),
    path("", include("retrieval.urls")),
    path("", include("corpus.urls")),
    path("", include("workspace.urls")),
]

handler400 = failures.bad_request
handler403 = failures.forbidden
handler404 = failures.not_found
handler500 = failures.broken
