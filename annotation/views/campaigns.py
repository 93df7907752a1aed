"""Making and running campaigns."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation import campaigns, charts, gold
from annotation.blindness import hidden_among, mark_seen
from annotation.forms import CampaignForm, GuidelinesForm, NewCampaignForm, SelectionForm, whole_number
from annotation.guidelines import edit_guidelines, guidelines_of, text_of
from annotation.inspection import items_to_inspect
from annotation.models import Campaign, Item, Verdict
from annotation.sampling import fill_campaign
from corpus.models import Song
from corpus.songs import find_songs
from workspace.access import Request, allow
from workspace.models import Job, Role
from workspace.pages import page_of, refusals_on

_SONGS_OFFERED = 30


@allow(Role.INSPECTOR)
def campaign_list(request: Request) -> HttpResponse:
    page = page_of(request, Campaign.objects.order_by("-pk"), 20)
    progress = campaigns.progress_of(list(page))
    rows = [(campaign, progress[campaign.pk], charts.progress_bar(progress[campaign.pk])) for campaign in page]
    return render(request, "annotation/campaigns.html", {"page": page, "rows": rows})


@allow(Role.INSPECTOR)
def new_campaign(request: Request) -> HttpResponse:
    form = NewCampaignForm(request.POST or None, initial={"annotators": campaigns.possible_annotators()})
    sentences = SelectionForm(request.POST or None)
    if form.is_valid() and sentences.is_valid():
        kind = Campaign.Kind.PILOT if form.cleaned_data.pop("pilot") else Campaign.Kind.STANDARD
        with refusals_on(form), transaction.atomic():
            campaign = campaigns.create_campaign(by=request.user, kind=kind, **form.cleaned_data)
            fill_campaign(campaign, sentences.selection(), request.user)
            return redirect("annotation:campaign", campaign.pk)
    context = {"form": form, "sentences": sentences} | _song_choices(request.POST or request.GET)
    return render(request, "annotation/new_campaign.html", context)


@allow(Role.INSPECTOR)
def song_choices(request: Request) -> HttpResponse:
    return render(request, "annotation/song_choices.html", _song_choices(request.GET))


@allow(Role.INSPECTOR)
def overview(request: Request, campaign: int) -> HttpResponse:
    shown, person = get_object_or_404(Campaign, pk=campaign), request.user
    progress = campaigns.progress_of([shown])[campaign]
    state = request.GET.get("state", "")
    items = items_to_inspect(person, [state]) if state in Item.State else Item.objects.order_by("pk")
    page = page_of(request, items.filter(campaign=shown).values_list("pk", flat=True), 30)
    listed = list(Item.objects.filter(pk__in=list(page)).select_related("sentence", "song").order_by("pk"))
    hidden = hidden_among(person, [item.sentence_id for item in listed])
    known = [item for item in listed if item.sentence_id not in hidden]
    mark_seen(person, known)
    verdicts = {verdict.item_id: verdict for verdict in Verdict.objects.filter(item__in=known, withdrawn_at=None)}
    seats = list(shown.seats.exclude(is_active=False, answered=0).select_related("person").order_by("-answered"))
    context = {
        "campaign": shown,
        "progress": progress,
        "bar": charts.progress_bar(progress),
        "states": [(one, progress.by_state[one]) for one in Item.State if progress.by_state[one]],
        "page": page,
        "rows": [(item, item.sentence_id in hidden, verdicts.get(item.pk)) for item in listed],
        "seats": seats,
        "is_seated": any(seat.is_active and seat.person == person for seat in seats),
        "jobs": Job.objects.filter(key=f"campaign:{campaign}").exclude(state__in=[Job.State.DONE, Job.State.CANCELLED]),
    }
    return render(request, "annotation/campaign.html", context)


@allow(Role.INSPECTOR)
def campaign_settings(request: Request, campaign: int) -> HttpResponse:
    shown = get_object_or_404(Campaign, pk=campaign)
    annotators = shown.seats.filter(is_active=True).values_list("person", flat=True)
    initial = {"name": shown.name, "answers": shown.answers_asked, "both_aspects": shown.both_aspects}
    form = CampaignForm(request.POST or None, initial=initial | {"annotators": list(annotators)})
    form.fields["annotators"].required = False
    if form.is_valid():
        with refusals_on(form):
            campaigns.update_campaign(shown, request.user, **form.cleaned_data)
            return redirect("annotation:campaign", campaign)
    return render(request, "annotation/settings.html", {"campaign": shown, "form": form})


@allow(Role.INSPECTOR)
def add_sentences(request: Request, campaign: int) -> HttpResponse:
    shown, sentences = get_object_or_404(Campaign, pk=campaign), SelectionForm(request.POST or None)
    if sentences.is_valid():
        with refusals_on(sentences):
            fill_campaign(shown, sentences.selection(), request.user)
            return redirect("annotation:campaign", campaign)
    context = {"campaign": shown, "sentences": sentences, "gold": gold.gold_on_offer(shown).count()}
    return render(request, "annotation/add_sentences.html", context | _song_choices(request.POST or request.GET))


@allow(Role.INSPECTOR)
def guidelines(request: Request, campaign: int) -> HttpResponse:
    shown = get_object_or_404(Campaign, pk=campaign)
    current = guidelines_of(shown)
    initial = {f"examples_{key}": "\n".join(lines) for key, lines in current.examples.items()}
    form = GuidelinesForm(
        request.POST or None, initial=initial | {"text": text_of(current), "edition": current.pk or 0}
    )
    if form.is_valid():
        with refusals_on(form):
            fields = {name: form.cleaned_data[name] for name in ("text", "change", "edition")}
            edit_guidelines(shown, request.user, examples=form.examples(), **fields)
            messages.success(request, _("The guidelines are saved."))
            return redirect("annotation:guidelines", campaign)
    editions = shown.editions.select_related("created_by").order_by("-pk")[:20]
    context = {"campaign": shown, "form": form, "edition": current.pk or 0, "editions": editions}
    return render(request, "annotation/guidelines.html", context)


@allow(Role.INSPECTOR)
@require_POST
def change_state(request: Request, campaign: int) -> HttpResponse:
    campaigns.set_state(get_object_or_404(Campaign, pk=campaign), request.POST.get("state", ""), request.user)
    return redirect("annotation:campaign", campaign)


@allow(Role.INSPECTOR)
@require_POST
def mix_in_gold(request: Request, campaign: int) -> HttpResponse:
    shown = get_object_or_404(Campaign, pk=campaign)
    count = gold.mix_in_gold(shown, whole_number(request.POST.get("count", "")), request.user)
    messages.success(request, _("Gold items mixed in: %(count)s.") % {"count": count})
    return redirect("annotation:campaign", campaign)


@allow(Role.INSPECTOR)
@require_POST
def delete(request: Request, campaign: int) -> HttpResponse:
    campaigns.delete_campaign(get_object_or_404(Campaign, pk=campaign), request.user)
    return redirect("annotation:campaigns")


def _song_choices(data: QueryDict) -> dict[str, Any]:
    """The songs that are ticked, then the newest of those that match the search."""
    ticked = [pk for pk in data.getlist("songs") if pk.isdecimal() and len(pk) < 19]
    matches = find_songs(data.get("q", "").replace("\0", "")).filter(review_count__gt=0).exclude(pk__in=ticked)
    return {"chosen": Song.objects.filter(pk__in=ticked), "offered": matches.order_by("-pk")[:_SONGS_OFFERED]}
