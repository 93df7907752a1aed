import tempfile
from pathlib import Path

from django.conf import settings
from django.http import FileResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils import timezone

from workspace.access import Request, allow
from workspace.audit import audit
from workspace.backups import back_up
from workspace.models import Role


@allow(Role.ADMIN)
def backups(request: Request) -> HttpResponseBase:
    if request.method != "POST":
        return render(request, "workspace/backups.html")
    audit(request.user, "Downloaded a backup.")
    with tempfile.TemporaryDirectory(dir=settings.DATA) as scratch:
        path = Path(scratch, f"tipsmith-{timezone.now():%Y%m%d-%H%M%S}.sqlite3")
        back_up(path)
        # The open file outlives its folder.
        return FileResponse(path.open("rb"), as_attachment=True)
