"""What each import did, and undoing it."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from corpus.importing.undoing import is_worked_on, undo_import
from corpus.models import Import, Song
from workspace.access import Request, allow
from workspace.models import Role
from workspace.pages import page_of

LISTED_SONGS = 20


@allow(Role.CURATOR)
def import_list(request: Request) -> HttpResponse:
    imports = Import.objects.select_related("created_by", "job").defer("song_ids", "skipped_rows").order_by("-pk")
    return render(request, "corpus/imports.html", {"page": page_of(request, imports)})


@allow(Role.CURATOR)
def import_page(request: Request, pk: int) -> HttpResponse:
    record = get_object_or_404(Import.objects.select_related("created_by", "job"), pk=pk)
    context = {
        "record": record,
        "songs": Song.objects.filter(pk__in=record.song_ids[:LISTED_SONGS]).order_by("pk"),
        "has_more_songs": len(record.song_ids) > LISTED_SONGS,
        "page": page_of(request, record.skips),
        "is_worked_on": is_worked_on(record),
    }
    return render(request, "corpus/import.html", context)


@allow(Role.CURATOR)
@require_POST
def undo(request: Request, pk: int) -> HttpResponse:
    undo_import(get_object_or_404(Import, pk=pk), request.user)
    return redirect("corpus:import", pk)
