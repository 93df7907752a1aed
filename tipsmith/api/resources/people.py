"""People and what they did. Invitations, roles and tokens stay on the pages, so a token cannot make another."""

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from tipsmith.api.access import Call
from tipsmith.api.endpoints import endpoint
from tipsmith.api.outputs import PersonName
from workspace.models import AuditEntry, Person, Role


class PersonSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField(source="username")
    roles = serializers.ListField(child=serializers.ChoiceField(Role.values))
    is_active = serializers.BooleanField()


class AuditEntrySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    person = PersonName()
    message = serializers.CharField()
    at = serializers.DateTimeField()


@endpoint(_("The person that this token acts as"), gives=PersonSerializer)
def get_me(request: Call) -> Person:
    return request.user


@endpoint(_("List people"), Role.ADMIN, lists=PersonSerializer)
def list_people(request: Call) -> QuerySet[Person]:
    return Person.objects.filter(is_sample=False).order_by("pk")


@endpoint(_("Read the audit log, newest first"), Role.ADMIN, lists=AuditEntrySerializer)
def list_audit_entries(request: Call) -> QuerySet[AuditEntry]:
    return AuditEntry.objects.select_related("person").order_by("-pk")
