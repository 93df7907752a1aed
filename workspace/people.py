"""Inviting people, their roles, and their API tokens. Secrets are shown once and stored hashed."""

import hashlib
import secrets
from collections.abc import Collection
from datetime import timedelta

from axes.utils import reset as forget_failed_sign_ins
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from workspace.audit import audit
from workspace.errors import Refusal
from workspace.locks import serialise
from workspace.models import Invitation, Person, Role, Token

INVITATION_LIFE = timedelta(days=7)
RESET_LIFE = timedelta(days=1)


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


@transaction.atomic
def invite(roles: Collection[str], by: Person | None) -> str:
    audit(by, "Made an invitation for: %(roles)s.", roles=", ".join(roles))
    return _issue(INVITATION_LIFE, roles=list(roles), created_by=by)


@transaction.atomic
def invite_first_admin() -> str | None:
    """A link for someone with every role, in place of any earlier one. None once there is an admin."""
    if Person.objects.filter(is_admin=True, is_active=True).exists():
        return None
    Invitation.objects.filter(created_by=None, person=None).delete()
    return invite(Role.values, None)


@transaction.atomic
def offer_reset(person: Person, by: Person | None) -> str:
    if not person.is_active:
        raise Refusal("%(name)s is not active.", name=person.username)
    Invitation.objects.filter(person=person).delete()
    audit(by, "Made a password link for %(name)s.", name=person)
    return _issue(RESET_LIFE, person=person, created_by=by)


def link_to(secret: str, origin: str) -> str:
    """The link for an invitation or a reset. `origin` serves when the workspace has no public address."""
    return (settings.PUBLIC_URL or origin) + reverse("workspace:join", args=[secret])


def invitation_for(secret: str) -> Invitation:
    invitation = open_invitations().filter(digest=digest_of(secret)).first()
    if invitation is None:
        raise Refusal("This link has been used or has expired. Ask an admin for a new one.")
    return invitation


@transaction.atomic
def accept(secret: str, person: Person) -> None:
    """Spend the link on `person`, who carries the chosen password and, if new, is not saved yet."""
    serialise("people")
    invitation = invitation_for(secret)
    if invitation.person:
        person.save(update_fields=["password"])
        forget_failed_sign_ins(username=person.username)
        audit(person, "Chose a new password.")
    else:
        if Person.objects.filter(username__iexact=person.username).exists():
            raise Refusal("Someone already has this name.")
        _give_roles(person, invitation.roles)
        audit(person, "Joined the workspace.")
    invitation.delete()


@transaction.atomic
def withdraw(invitation: Invitation, by: Person) -> None:
    invitation.delete()
    audit(by, "Withdrew an invitation.")


@transaction.atomic
def set_roles(person: Person, roles: Collection[str], by: Person) -> None:
    serialise("people")
    person.refresh_from_db()
    _give_roles(person, roles)
    _keep_an_admin()
    if not person.is_admin:
        Invitation.objects.filter(created_by=person).delete()
    audit(by, "Set the roles of %(name)s to: %(roles)s.", name=person, roles=", ".join(roles))


@transaction.atomic
def deactivate(person: Person, by: Person) -> None:
    """End the person's sign-ins, tokens and links for good. Their work stays."""
    serialise("people")
    person.is_active = False
    person.deactivations += 1
    person.save(update_fields=["is_active", "deactivations"])
    _keep_an_admin()
    person.tokens.filter(revoked_at=None).update(revoked_at=timezone.now())
    (Invitation.objects.filter(person=person) | Invitation.objects.filter(created_by=person)).delete()
    audit(by, "Deactivated %(name)s.", name=person)


@transaction.atomic
def activate(person: Person, by: Person) -> None:
    person.is_active = True
    person.save(update_fields=["is_active"])
    audit(by, "Activated %(name)s.", name=person)


@transaction.atomic
def issue_token(person: Person, name: str, read_only: bool, by: Person | None) -> str:
    secret = f"tips_{secrets.token_urlsafe(32)}"
    Token.objects.create(person=person, name=name, read_only=read_only, digest=digest_of(secret))
    audit(by, "Made the token “%(token)s” for %(name)s.", token=name, name=person)
    return secret


def token_for(secret: str) -> Token | None:
    usable = Token.objects.filter(revoked_at=None, person__is_active=True)
    return usable.select_related("person").filter(digest=digest_of(secret)).first()


@transaction.atomic
def revoke_token(token: Token, by: Person) -> None:
    Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now())
    audit(by, "Revoked the token “%(token)s”.", token=token.name)


def _issue(life: timedelta, **fields: object) -> str:
    secret = secrets.token_urlsafe(24)
    Invitation.objects.create(digest=digest_of(secret), expires_at=timezone.now() + life, **fields)
    return secret


def _give_roles(person: Person, roles: Collection[str]) -> None:
    for role in Role:
        setattr(person, f"is_{role}", role in roles)
    person.save()


def _keep_an_admin() -> None:
    if not Person.objects.filter(is_admin=True, is_active=True).exists():
        raise Refusal("The workspace needs at least one active admin.")
