"""What one key does with a result. Each answers with the fragment that says what happened."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from annotation.campaigns import open_campaigns, send_sentences
from corpus.models import Sentence
from ranking import desk
from workspace.access import Request, allow
from workspace.errors import Refusal
from workspace.models import Role


@allow(Role.CURATOR)
@require_POST
def propose(request: Request, sentence: int) -> HttpResponse:
    tip = desk.propose(get_object_or_404(Sentence, pk=sentence), request.user)
    return render(request, "retrieval/tip_badge.html", {"tip": tip})


@allow(Role.CURATOR)
@require_POST
def send(request: Request, sentence: int) -> HttpResponse:
    campaign = {str(campaign.pk): campaign for campaign in open_campaigns()}.get(request.POST.get("campaign", ""))
    if campaign is None:
        raise Refusal("Choose a campaign that is still open. An inspector can start one.")
    added = send_sentences(campaign, [get_object_or_404(Sentence, pk=sentence, is_retired=False)])
    return render(request, "retrieval/sent_badge.html", {"campaign": campaign, "added": added})
