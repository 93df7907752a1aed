from collections import defaultdict

from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _

from corpus.downloads import download
from corpus.models import Song
from corpus.songs import find_songs, genres_in_use
from ranking import queue
from ranking.exports import COLUMNS, tip_rows
from ranking.feed import approved_tips
from ranking.models import Tip
from ranking.scheduling import RANK
from workspace.access import Request, allow
from workspace.models import Job, Role
from workspace.pages import page_of

SHELVES = {
    "awaiting": (_("Awaiting review"), queue.awaiting),
    "finished": (_("Finished"), queue.finished),
    "none": (_("Without tips"), queue.without_tips),
}
JOBS_SHOWN = 3


@allow(Role.CURATOR)
def song_queue(request: Request) -> HttpResponse:
    songs = find_songs(request.GET.get("q", ""), request.GET.get("genre", ""))
    shelf = request.GET.get("show", "")
    shelf = shelf if shelf in SHELVES else "awaiting"
    page = page_of(request, SHELVES[shelf][1](songs).only("title", "singer", "is_sample", "review_count"), 30)
    tips = defaultdict(list)
    standing = Tip.objects.filter(song__in=list(page)).exclude(state=Tip.State.REJECTED)
    for tip in standing.order_by("position").only("song_id", "text", "state"):
        tips[tip.song_id].append(tip)
    context = {
        "shelf": shelf,
        "shelves": [(name, label, chosen(songs).count()) for name, (label, chosen) in SHELVES.items()],
        "page": page,
        "rows": [(song, tips[song.pk], sum(tip.state == Tip.State.APPROVED for tip in tips[song.pk])) for song in page],
        "genres": genres_in_use(),
        "jobs": Job.objects.filter(kind=RANK, state__in=Job.OPEN).order_by("-state", "pk")[:JOBS_SHOWN],
        "any_approved": approved_tips().exists(),
    }
    return render(request, "ranking/queue.html", context)


@allow(Role.CURATOR)
def export(request: Request, format: str, song: int | None = None) -> HttpResponseBase:
    tips, name = approved_tips(), "tips"
    if song is not None:
        tips, name = tips.filter(song=song), f"{get_object_or_404(Song, pk=song).title} tips"
    return download(name, format, list(COLUMNS), tip_rows(tips, request.user))
