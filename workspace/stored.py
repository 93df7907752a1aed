"""Files that every machine can read: models and checked uploads. They live in the database, so backups hold them."""

from collections.abc import Iterator

from workspace.models import FilePart

PART_BYTES = 4 * 2**20


def save(name: str, data: bytes) -> None:
    """Call this in the transaction that writes the row naming the file, so that both appear together."""
    for position, start in enumerate(range(0, len(data) or 1, PART_BYTES)):
        FilePart.objects.create(name=name, position=position, data=data[start : start + PART_BYTES])


def read(name: str) -> bytes:
    return b"".join(FilePart.objects.filter(name=name).order_by("position").values_list("data", flat=True))


def names(prefix: str) -> Iterator[str]:
    return iter(FilePart.objects.filter(name__startswith=prefix, position=0).values_list("name", flat=True))


def delete(*file_names: str) -> None:
    FilePart.objects.filter(name__in=file_names).delete()
