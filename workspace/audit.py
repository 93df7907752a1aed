from workspace.models import AuditEntry, Person


def audit(person: Person | None, template: str, /, **values: object) -> None:
    """Note who did what. Call it inside the action's transaction, with a literal `%(name)s` template."""
    AuditEntry.objects.create(person=person, template=template, values={k: str(v) for k, v in values.items()})
