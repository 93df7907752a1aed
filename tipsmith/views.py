"""The home page, which leads each person to their next piece of work."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.inspection import items_to_inspect
from annotation.models import Campaign
from annotation.queue import seats_of
from corpus.models import Song
from ranking.queue import awaiting
from tipsmith import sample
from workspace.access import Request, allow
from workspace.models import Job, Role

WORK = {Role.ANNOTATOR: "annotation:work", Role.INSPECTOR: "annotation:inspection", Role.CURATOR: "ranking:queue"}


@allow()
def home(request: Request) -> HttpResponse:
    person, has_songs = request.user, Song.objects.exists()
    if len(person.roles) == 1 and not person.is_admin and (has_songs or not person.is_curator):
        return redirect(WORK[person.roles[0]])
    # The template calls these only for the roles that the person holds.
    context = {
        "has_songs": has_songs,
        "sample_loaded": sample.is_loaded,
        "songs_waiting": awaiting(Song.objects.all()).count,
        "campaigns_running": seats_of(person).filter(campaign__state=Campaign.State.RUNNING).count,
        "items_waiting": items_to_inspect(person).count,
        "jobs_failed": Job.objects.filter(state=Job.State.FAILED).count,
    }
    return render(request, "home.html", context)


@allow(Role.CURATOR, Role.ADMIN)
@require_POST
def load_sample(request: Request) -> HttpResponse:
    sample.load(request.user)
    messages.success(request, _("The sample is loaded. Its tips reach the desk in a moment."))
    return redirect("home")


@allow(Role.CURATOR, Role.ADMIN)
@require_POST
def remove_sample(request: Request) -> HttpResponse:
    sample.remove(request.user)
    messages.success(request, _("The sample is removed."))
    return redirect("home")
