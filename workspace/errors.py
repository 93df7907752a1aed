"""Errors meant for users to read. Free of Django, so that numeric code can raise them too."""


class Refusal(Exception):
    """An action cannot be done, for a reason that the user can act on.

    `template` is an English `%(name)s` string, kept apart from its values so that pages, the API
    and commands can each translate it. Pass a literal: that is how the catalogue finds it.
    """

    status = 422

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template % values)
        self.template = template
        self.values = values


class Conflict(Refusal):
    """Someone else changed the thing after the user last saw it."""

    status = 409
