"""Submitting songs, reviews and songs' details.

A chosen file stays in the browser, which sends it again for each preview, so no upload is ever left on the server.
"""

from itertools import islice
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from corpus.files.columns import SONG_FIELDS
from corpus.files.contents import ENCODINGS
from corpus.files.reviews import ReviewFile, read_reviews
from corpus.forms import FileForm, ReviewsForm, SongForm
from corpus.importing.details import import_details
from corpus.importing.submitting import submit_reviews
from corpus.models import Song
from corpus.songs import save_song
from workspace.access import Request, allow
from workspace.errors import Refusal
from workspace.messages import message_of, translated
from workspace.models import Role
from workspace.pages import refusals_on

PREVIEWED_ROWS = 5


@allow(Role.CURATOR)
def submit(request: Request) -> HttpResponse:
    """One new song, more reviews for `?song=`, or with `?many` a file that names its own songs."""
    wanted = request.GET.get("song", "")
    song = get_object_or_404(Song, pk=wanted if wanted.isdecimal() else 0) if wanted else None
    data = request.POST if request.method == "POST" else None
    form = ReviewsForm(data, request.FILES or None)
    song_form = None if song or "many" in request.GET else SongForm(data)
    if song_form and request.FILES:
        song_form.fields["title"].required = False
    if form.is_valid() and (song_form is None or song_form.is_valid()):
        with refusals_on(form):
            # With nothing typed about the song, the file names its own, however many.
            response = _submitted(request, form, song_form.instance if song_form and song_form.has_changed() else song)
            return HttpResponseClientRedirect(response["Location"]) if request.htmx else response
    # Answering htmx with the faults alone leaves the chosen file in its input.
    template = "corpus/submit_faults.html" if request.htmx else "corpus/submit.html"
    return render(request, template, {"form": form, "song_form": song_form, "song": song})


def _submitted(request: Request, form: ReviewsForm, song: Song | None) -> HttpResponse:
    if song and not song.pk and not form.has_reviews:
        return redirect("corpus:song", save_song(song, request.user).pk)
    data, name, choices = form.source()
    reading = read_reviews(data, name, choices)
    return redirect("corpus:import", submit_reviews(reading, name, request.user, song).pk)


@allow(Role.CURATOR)
@require_POST
def preview(request: Request) -> HttpResponse:
    form = ReviewsForm(request.POST, request.FILES)
    if not form.is_valid() or not form.has_reviews:
        return HttpResponse()
    context: dict[str, Any] = {"form": form, "is_file": bool(request.FILES)}
    try:
        file = ReviewFile(*form.source())
        table = file.table
        context |= {
            "encoding": ENCODINGS.get(table.encoding, table.encoding),
            "columns": [table.label(column) for column in range(table.width)],
            "cells": [cells[: table.width] for _, cells in table.sample[:PREVIEWED_ROWS]],
        }
        try:
            context["reviews"] = list(islice(file, PREVIEWED_ROWS))
        finally:
            context["shows_songs"] = "many" in request.GET or not table.columns.keys().isdisjoint(SONG_FIELDS)
            context["pickers"] = form.offer_columns(table)
            context["notes"] = [translated(note.template, note.values) for note in file.notes]
    except Refusal as refusal:
        context["fault"] = message_of(refusal)
    return render(request, "corpus/preview.html", context)


@allow(Role.CURATOR)
def song_details(request: Request) -> HttpResponse:
    form = FileForm(request.POST, request.FILES) if request.method == "POST" else FileForm()
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        with refusals_on(form):
            result = import_details(*form.upload(), request.user, form.cleaned_data["encoding"])
            skips = [(row, translated(reason.template, reason.values)) for row, reason in result.skipped]
            context |= {"result": result, "skips": skips}
    return render(request, "corpus/import_details.html", context)
