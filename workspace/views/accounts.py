"""A person's own way in."""

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from workspace import people
from workspace.access import Request, allow
from workspace.forms import JoinForm
from workspace.pages import refusals_on


def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = people.invitation_for(secret)
    data = request.POST or None
    form = SetPasswordForm(invitation.person, data) if invitation.person else JoinForm(data)
    if form.is_valid():
        with refusals_on(form):
            person = form.save(commit=False)
            people.accept(secret, person)
            login(request, person, "django.contrib.auth.backends.ModelBackend")
            return redirect("home")
    return render(request, "workspace/join.html", {"form": form, "invitation": invitation})


@allow()
def password(request: Request) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST or None)
    if form.is_valid():
        # Hashing takes a while, and saving the whole row would undo what an admin did to the person meanwhile.
        form.save(commit=False).save(update_fields=["password"])
        update_session_auth_hash(request, request.user)
        messages.success(request, _("Your password is changed."))
        return redirect("home")
    return render(request, "workspace/password.html", {"form": form})
