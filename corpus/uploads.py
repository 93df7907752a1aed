"""Where an upload is kept while its request lasts."""

import tempfile
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler

from corpus.files import limits


class NamelessUploadHandler(FileUploadHandler):
    """Django's own handler gives a large upload a name on disk, where a killed process would leave it."""

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        self.file = tempfile.SpooledTemporaryFile(limits.MEGABYTE)  # noqa: SIM115 (the request closes it)

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        # What lies beyond the limit is only counted: the file will be refused for its size.
        if start <= limits.FILE_BYTES:
            self.file.write(raw_data)

    def file_complete(self, file_size: int) -> UploadedFile:
        self.file.seek(0)
        return UploadedFile(self.file, self.file_name, self.content_type, file_size)
