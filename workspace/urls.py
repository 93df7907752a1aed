from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from workspace.views import accounts, backups, health, jobs, people

app_name = "workspace"
urlpatterns = [
    path("sign-in/", LoginView.as_view(template_name="workspace/sign_in.html"), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("join/<str:secret>/", accounts.join, name="join"),
    path("password/", accounts.password, name="password"),
    path("people/", people.people_list, name="people"),
    path("people/<int:pk>/", people.change_person, name="change_person"),
    path("invitations/<int:pk>/withdraw/", people.withdraw_invitation, name="withdraw_invitation"),
    path("tokens/", people.tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", people.revoke_token, name="revoke_token"),
    path("jobs/", jobs.job_list, name="jobs"),
    path("jobs/<int:pk>/", jobs.job_status, name="job"),
    path("jobs/<int:pk>/cancel/", jobs.cancel_job, name="cancel_job"),
    path("jobs/<int:pk>/retry/", jobs.retry_job, name="retry_job"),
    path("audit/", jobs.audit_log, name="audit"),
    path("backups/", backups.backups, name="backups"),
    path("healthz", health.alive, name="alive"),
    path("readyz", health.ready, name="ready"),
]
