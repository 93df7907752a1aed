from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus.forms import SongForm
from corpus.models import MOST_LIKED, Song
from corpus.songs import find_songs, genres_in_use, save_song
from workspace.access import Request, allow
from workspace.models import Role
from workspace.pages import page_of, refusals_on


@allow(Role.CURATOR)
def song_list(request: Request) -> HttpResponse:
    songs = find_songs(request.GET.get("q", ""), request.GET.get("genre", "")).order_by("-pk")
    return render(request, "corpus/songs.html", {"page": page_of(request, songs), "genres": genres_in_use()})


@allow(Role.CURATOR)
def song_page(request: Request, pk: int) -> HttpResponse:
    song = get_object_or_404(Song, pk=pk)
    reviews = song.reviews.order_by(MOST_LIKED, "pk")
    return render(request, "corpus/song.html", {"song": song, "page": page_of(request, reviews, 30)})


@allow(Role.CURATOR)
def edit_song(request: Request, pk: int) -> HttpResponse:
    form = SongForm(request.POST or None, instance=get_object_or_404(Song, pk=pk))
    if form.is_valid():
        with refusals_on(form):
            save_song(form.instance, request.user)
            return redirect("corpus:song", pk)
    return render(request, "corpus/edit_song.html", {"form": form})
