from argparse import ArgumentParser
from typing import Any

from workspace import people
from workspace.commands import WorkspaceCommand
from workspace.errors import Refusal
from workspace.models import Person, Role


class Command(WorkspaceCommand):
    help = "Print a one-time link for a new person, or for someone who has lost their password, such as the only admin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("--roles", nargs="+", choices=Role.values)
        what.add_argument("--reset", metavar="NAME")

    def handle(self, *, roles: list[str] | None, reset: str | None, **options: Any) -> None:
        if roles:
            secret = people.invite(roles, None)
        elif person := Person.objects.filter(username=reset).first():
            secret = people.offer_reset(person, None)
        else:
            raise Refusal("Nobody is called %(name)s.", name=reset)
        self.stdout.write(people.link_to(secret, "http://127.0.0.1:8000"))
