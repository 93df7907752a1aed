from typing import Any

from django import forms
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from annotation.answering import Reply
from annotation.blindness import visible
from annotation.campaigns import MOST_ANSWERS, possible_annotators
from annotation.criteria import CRITERIA, to_mask
from annotation.guidelines import NOT_A_TIP
from annotation.inspection import items_to_inspect
from annotation.models import Answer, Campaign, Item
from annotation.sampling import DEFAULT_METHOD, Method, Selection
from corpus.models import Song
from corpus.songs import genres_in_use
from workspace.errors import Refusal
from workspace.models import Person


def whole_number(text: str) -> int:
    """An id or a version that one of our own pages sent back."""
    if not (text.isascii() and text.isdecimal() and len(text) < 19):
        raise Refusal("The form was incomplete. Reload the page and try again.")
    return int(text)


def reply_from(data: Any) -> Reply:
    """The paper's form, as annotators and inspectors post it. Building a Form would cost a tenth of the request."""
    return Reply(
        is_tip=data.get("action") == "yes",
        criteria=to_mask(map(whole_number, data.getlist("criteria"))),
        reason=data.get("reason", ""),
        token=data.get("token", "").replace("\0", "")[:64],
        seconds=whole_number(data.get("milliseconds", "0")) / 1000,
    )


class CampaignForm(forms.Form):
    name = forms.CharField(label=_("Campaign name"), max_length=200)
    annotators = forms.ModelMultipleChoiceField(
        possible_annotators(),
        label=_("Annotators"),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose at least one annotator. An admin can give people that role.")},
    )
    answers = forms.IntegerField(
        label=_("Answers wanted for each item"),
        initial=4,
        min_value=1,
        max_value=MOST_ANSWERS,
        help_text=_("Or one from each annotator, if they are fewer. Kappa needs at least two."),
    )
    both_aspects = forms.BooleanField(label=_("A tip needs one criterion from each aspect"), required=False)


class NewCampaignForm(CampaignForm):
    pilot = forms.BooleanField(label=_("Pilot: ask for a short reason with each answer"), required=False)


class SelectionForm(forms.Form):
    songs = forms.ModelMultipleChoiceField(Song.objects.all(), required=False)
    genre = forms.ChoiceField(
        label=_("Genre"), required=False, choices=lambda: [("", _("Any genre")), *genres_in_use()]
    )
    method = forms.ChoiceField(
        label=_("Which sentences"), choices=Method, initial=DEFAULT_METHOD, widget=forms.RadioSelect
    )
    size = forms.IntegerField(
        label=_("Sample size"), initial=Selection.size, min_value=1, max_value=1_000_000, required=False
    )
    random_share = forms.IntegerField(
        label=_("Share drawn at random, in percent"),
        initial=round(100 * Selection.random_share),
        min_value=0,
        max_value=100,
        required=False,
        help_text=_("Kappa and model comparisons use this share, since borderline items would pull them down."),
    )
    shortest = forms.IntegerField(label=_("Fewest characters"), initial=5, min_value=1, max_value=9999, required=False)
    longest = forms.IntegerField(label=_("Most characters"), initial=20, min_value=1, max_value=9999, required=False)
    with_verdicts = forms.BooleanField(label=_("Include sentences that already have a verdict"), required=False)

    def selection(self) -> Selection:
        given = {name: value for name, value in self.cleaned_data.items() if value is not None}
        given["song_ids"] = [song.pk for song in given.pop("songs")]
        if "random_share" in given:
            given["random_share"] /= 100
        return Selection(**given)


class GuidelinesForm(forms.Form):
    edition = forms.IntegerField(widget=forms.HiddenInput)
    text = forms.CharField(label=_("Guidelines"), widget=forms.Textarea({"rows": 6}), required=False)
    change = forms.CharField(
        label=_("What changed"), max_length=200, required=False, help_text=_("Marked on the chart of kappa over time.")
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.labels = {str(c.number): f"{c.number} {c.name_in(get_language())}" for c in CRITERIA}
        self.labels[NOT_A_TIP] = str(_("Not a tip"))
        for key, label in self.labels.items():
            self.fields[f"examples_{key}"] = forms.CharField(
                label=label, widget=forms.Textarea({"rows": 2}), required=False
            )

    def example_fields(self) -> list[forms.BoundField]:
        return [self[f"examples_{key}"] for key in self.labels]

    def examples(self) -> dict[str, list[str]]:
        return {key: self.cleaned_data[f"examples_{key}"].splitlines() for key in self.labels}


class ItemFilter(forms.Form):
    """The inspection queue's filters. One that makes no sense is ignored."""

    state = forms.ChoiceField(choices=Item.State, required=False)
    campaign = forms.ModelChoiceField(Campaign.objects.order_by("-pk"), empty_label=_("Any campaign"), required=False)
    annotator = forms.ModelChoiceField(
        Person.objects.filter(seats__answered__gt=0).distinct(), empty_label=_("Any annotator"), required=False
    )
    criterion = forms.TypedChoiceField(
        choices=lambda: [("", _("Any criterion")), *((c.number, c.name_in(get_language())) for c in CRITERIA)],
        coerce=int,
        required=False,
    )
    q = forms.CharField(max_length=100, required=False)

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.full_clean()
        labels = {"campaign": _("Campaign"), "annotator": _("Annotator"), "criterion": _("Criterion")}
        for name, label in labels.items():
            self.fields[name].widget.attrs["aria-label"] = label

    @property
    def states(self) -> list[str]:
        return [state] if (state := self.cleaned_data.get("state")) else list(Item.FOR_INSPECTION)

    @property
    def narrows(self) -> bool:
        return any(value for name, value in self.cleaned_data.items() if name != "state")

    def items(self, person: Person, states: list[str]) -> QuerySet[Item]:
        items, given = items_to_inspect(person, states), self.cleaned_data
        if campaign := given.get("campaign"):
            items = items.filter(campaign=campaign)
        if words := given.get("q"):
            items = items.filter(Q(sentence__text__icontains=words) | Q(song__title__icontains=words))
        annotator, criterion = given.get("annotator"), given.get("criterion")
        if not annotator and not criterion:
            return items
        answers = Answer.objects.filter(item=OuterRef("pk"))
        if annotator:
            answers = answers.filter(person=annotator)
        if criterion:
            answers = answers.alias(tick=F("criteria").bitand(to_mask([criterion]))).filter(tick__gt=0)
        # Whether an item matches would tell what others answered.
        return visible(items, person).filter(Exists(answers))
