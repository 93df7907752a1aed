"""Keep the Chinese catalogue in step with the code, using Babel so that gettext need not be installed.

Run `make messages` after changing any text that users read, fill in the empty entries, and run it again.
"""

import io
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, mofile, pofile
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parents[1]
SOURCES = ["tipsmith", "workspace", "corpus", "annotation", "ranking", "retrieval", "templates"]
CATALOGUE = ROOT / "locale" / "zh_Hans" / "LC_MESSAGES" / "django.po"
KEYWORDS = {
    **DEFAULT_KEYWORDS,
    **dict.fromkeys(["gettext_lazy", "gettext_noop", "Refusal", "Conflict", "DiskFull", "Remark", "N_"]),
    "pgettext_lazy": DEFAULT_KEYWORDS["pgettext"],
    "audit": (2,),
}


def messages() -> Iterator[tuple[Path, str | tuple[str, ...], str | None]]:
    """The file, text and context of everything marked for translation."""
    for path in sorted(path for folder in SOURCES for path in (ROOT / folder).rglob("*")):
        if path.suffix in (".py", ".html") and "migrations" not in path.parts:
            source = path.read_text()
            if path.suffix == ".html":
                source = "\n".join(line.strip() for line in templatize(source).splitlines())
            for _, text, _, context in extract("python", io.BytesIO(source.encode()), KEYWORDS):
                yield path, text, context


def updated() -> Catalog:
    """A catalogue of exactly the texts in use, with the translations made so far."""
    with CATALOGUE.open("rb") as file:
        old = pofile.read_po(file)
    new = Catalog("zh_Hans", header_comment="", fuzzy=False)
    new.mime_headers = old.mime_headers
    for path, text, context in messages():
        known = old.get(text, context)
        new.add(text, known.string if known else "", [(str(path.relative_to(ROOT)), None)], context=context)
    return new


def write(catalogue: Catalog) -> None:
    with CATALOGUE.open("wb") as source, CATALOGUE.with_suffix(".mo").open("wb") as compiled:
        pofile.write_po(source, catalogue, width=120, include_lineno=False)
        mofile.write_mo(compiled, catalogue)


if __name__ == "__main__":
    write(updated())
