from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from retrieval import upkeep
from workspace.access import Request, allow, is_scripted
from workspace.models import Role


@allow(Role.CURATOR)
def methods_page(request: Request) -> HttpResponse:
    meaning, doc2vec = map(upkeep.status_of, upkeep.WITH_VECTORS)
    jobs = upkeep.unfinished_jobs(upkeep.TRAIN, upkeep.REBUILD, upkeep.INDEX, upkeep.EXPORT)
    context = {"meaning": meaning, "doc2vec": doc2vec, "jobs": jobs, "train_from": upkeep.TRAIN_FROM_SENTENCES}
    return render(request, "retrieval/methods.html", context)


@allow(Role.CURATOR)
@require_POST
def train(request: Request) -> HttpResponse:
    job = upkeep.request_training(request.user)
    return (
        render(request, "workspace/job.html", {"job": job}) if is_scripted(request) else redirect("retrieval:methods")
    )


@allow(Role.CURATOR)
@require_POST
def rebuild(request: Request) -> HttpResponse:
    upkeep.request_rebuild(request.user)
    return redirect("retrieval:methods")
