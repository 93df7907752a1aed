"""The admin's pages for people and tokens."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from workspace import people
from workspace.access import Request, allow
from workspace.forms import RolesForm, TokenForm
from workspace.models import Invitation, Person, Role, Token


def _people_page(request: Request, form: RolesForm, secret: str = "", person: Person | None = None) -> HttpResponse:
    context = {
        "form": form,
        "people": Person.objects.filter(is_sample=False).order_by("-is_active", "username"),
        "roles": Role.choices,
        "invitations": people.open_invitations().select_related("person").order_by("pk"),
        "link_for": person,
    }
    if secret:
        context["link"] = people.link_to(secret, f"{request.scheme}://{request.get_host()}")
    return render(request, "workspace/people.html", context)


@allow(Role.ADMIN)
@never_cache
def people_list(request: Request) -> HttpResponse:
    form = RolesForm(request.POST or None, initial={"roles": [Role.ANNOTATOR]})
    secret = people.invite(form.cleaned_data["roles"], request.user) if form.is_valid() else ""
    return _people_page(request, form, secret)


@allow(Role.ADMIN)
@require_POST
@never_cache
def change_person(request: Request, pk: int) -> HttpResponse:
    person = get_object_or_404(Person, pk=pk, is_sample=False)
    match request.POST.get("action"):
        case "reset":
            return _people_page(request, RolesForm(), people.offer_reset(person, request.user), person)
        case "deactivate":
            people.deactivate(person, request.user)
        case "activate":
            people.activate(person, request.user)
        case _:
            people.set_roles(person, [role for role in Role if role in request.POST.getlist("roles")], request.user)
    messages.success(request, _("Saved %(name)s.") % {"name": person})
    return redirect("home" if person == request.user and not person.is_admin else "workspace:people")


@allow(Role.ADMIN)
@require_POST
def withdraw_invitation(request: Request, pk: int) -> HttpResponse:
    people.withdraw(get_object_or_404(Invitation, pk=pk), request.user)
    return redirect("workspace:people")


@allow(Role.ADMIN)
@never_cache
def tokens(request: Request) -> HttpResponse:
    form = TokenForm(request.POST or None, initial={"person": request.user})
    secret = people.issue_token(**form.cleaned_data, by=request.user) if form.is_valid() else ""
    listed = Token.objects.select_related("person").order_by("-pk")
    return render(request, "workspace/tokens.html", {"form": form, "secret": secret, "tokens": listed})


@allow(Role.ADMIN)
@require_POST
def revoke_token(request: Request, pk: int) -> HttpResponse:
    people.revoke_token(get_object_or_404(Token, pk=pk), request.user)
    return redirect("workspace:tokens")
