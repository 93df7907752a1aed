"""What a reader has to say about a file that it could read."""

from typing import NamedTuple


class Remark:
    """A remark for users. As with `Refusal`, pass a literal template: it is translated where it is shown."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template % self.values


class Skipped(NamedTuple):
    """A row left out. `row` is the line of a text file, the row of a sheet or the place in a JSON list."""

    row: int
    reason: Remark
