from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotation.criteria import from_mask
from corpus.models import Song
from ranking import desk
from ranking.forms import TipActionForm
from ranking.judgements import Judgement, judgements_of, yet_to_label
from ranking.models import Run, Step, Tip
from ranking.preferences import current_settings
from ranking.proposals import standing_tips
from ranking.queue import next_awaiting
from ranking.scheduling import rank_later, ranking_job
from ranking.topic_map import topic_map
from workspace.access import Request, allow
from workspace.errors import Conflict, Refusal
from workspace.messages import message_of
from workspace.models import Role

LANGUAGES = {"zh": _("Chinese"), "ja": _("Japanese"), "ko": _("Korean"), "latin": _("Latin script")}


@allow(Role.CURATOR)
def song_desk(request: Request, song: int) -> HttpResponse:
    found = get_object_or_404(Song, pk=song)
    return render(request, "ranking/desk.html", _context(request, found, request.GET.get("tip", "")))


@allow(Role.CURATOR)
@require_POST
def act(request: Request, song: int) -> HttpResponse:
    """Do one thing at the desk, and answer with the desk as it then stands."""
    found = get_object_or_404(Song, pk=song)
    form = TipActionForm(request.POST)
    if not form.is_valid():
        raise Refusal("The desk cannot read this request. Load the page again.")
    current, warning = form.cleaned_data["tip"], ""
    try:
        if shown := _carry_out(request, found, **form.cleaned_data):
            current = shown.pk
    except Conflict as conflict:
        # The page is out of date, so the answer has to bring a fresh one as well as the message.
        warning = message_of(conflict)
    return render(request, "ranking/desk_body.html", _context(request, found, str(current)) | {"warning": warning})


def _carry_out(
    request: Request, song: Song, action: str, tip: int | None, revision: int | None, text: str, place: int | None
) -> Tip | None:
    """Returns the tip to show next."""
    if action == "undo":
        return desk.undo(song, request.user)
    if action == "more":
        return desk.propose_next(song)
    if action == "rank":
        rank_later([song.pk], request.user)
        return None
    target = Tip.objects.filter(song=song, pk=tip or 0).first()
    if target is None:
        raise Conflict("This tip has changed since you last saw it.")
    if action == "edit":
        return desk.edit(target, text, request.user, revision)
    if action in ("up", "down"):
        return desk.move(target, (place or 0) + (1 if action == "down" else -1), request.user, revision)
    state, reason = (Tip.State.REJECTED, action) if action in Tip.Reason.values else (action, "")
    target = desk.decide(target, state, request.user, reason, revision)
    if state == Tip.State.PROPOSED:
        return target
    undecided = standing_tips(song.pk).filter(state=Tip.State.PROPOSED)
    return undecided.filter(position__gte=target.position).first() or undecided.first()


def _context(request: Request, song: Song, current: str) -> dict[str, Any]:
    shown = song.tips.select_related("sentence__review", "version", "decided_by")
    tips = list(shown.annotate(blind=yet_to_label(request.user)).order_by("position", "pk"))
    standing = [tip for tip in tips if tip.state != Tip.State.REJECTED]
    proposed = [tip for tip in standing if tip.state == Tip.State.PROPOSED]
    judged = judgements_of(song.pk, [tip.fingerprint for tip in standing])
    run = Run.objects.filter(song=song).defer("used").first()
    return {
        "song": song,
        "rows": [_row(tip, judged.get(tip.fingerprint), tip.blind) for tip in standing],
        "current": next((tip for tip in standing if str(tip.pk) == current), next(iter(proposed or standing), None)),
        "undecided": len(proposed),
        "approved": [tip for tip in standing if tip.state == Tip.State.APPROVED],
        "rejected": [tip for tip in tips if tip.state == Tip.State.REJECTED],
        "reasons": Tip.Reason.choices,
        "run": run,
        "unread": [(LANGUAGES.get(code, _("Other")), count) for code, count in (run.unread if run else {}).items()],
        "map": run and topic_map(run, standing),
        "job": ranking_job(song),
        "settings": current_settings(),
        "can_undo": Step.objects.filter(tip__song=song, person=request.user).exists(),
        "next_song": next_awaiting(song),
    }


def _row(tip: Tip, judgement: Judgement | None, blind: bool) -> dict[str, Any]:
    """`blind`: the curator may yet label this sentence, and so must see neither its verdict nor its scores."""
    if blind:
        return {"tip": tip, "blind": True}
    return {"tip": tip, "judgement": judgement, "criteria": judgement and from_mask(judgement.criteria)}
