"""A table as a file that the browser saves."""

from collections.abc import Sequence

from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header

from corpus.files.writers import FORMATS, Rows


def download(name: str, format: str, header: Sequence[str], rows: Rows) -> StreamingHttpResponse:
    """Streams the rows as `name.format`. The name may be users' text."""
    if format not in FORMATS:
        raise Http404
    response = StreamingHttpResponse(FORMATS[format].write(header, rows), content_type=FORMATS[format].content_type)
    response["Content-Disposition"] = content_disposition_header(True, f"{name[:100]}.{format}") or ""
    return response
