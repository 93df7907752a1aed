"""A table as a file that the browser saves."""

from collections.abc import Iterator, Sequence

from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header

from corpus.files.writers import FORMATS, Rows


def download(name: str, format: str, header: Sequence[str], rows: Rows) -> StreamingHttpResponse:
    """Streams the rows as `name.format`. The name may be users' text."""
    if format not in FORMATS:
        raise Http404
    return attachment(name, format, FORMATS[format].write(header, rows), FORMATS[format].content_type)


def attachment(name: str, suffix: str, blocks: Iterator[bytes], content_type: str) -> StreamingHttpResponse:
    response = StreamingHttpResponse(blocks, content_type=content_type)
    name = " ".join(name.split())[:100]
    response["Content-Disposition"] = content_disposition_header(True, f"{name}.{suffix}") or ""
    return response
