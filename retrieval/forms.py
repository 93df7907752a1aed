"""A search as it stands in an address."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from corpus.models import Sentence, Song
from retrieval.models import Impression, Method
from retrieval.query import Query, TipStatus
from workspace.errors import Refusal

MOST_UNSAVED_MARKS = 300  # what an address can hold


class IdsField(forms.RegexField):
    """Sentence ids with spaces or commas between them."""

    def __init__(self, **options: Any) -> None:
        super().__init__(r"^[0-9]{1,18}([ ,]+[0-9]{1,18})*$", strip=True, **options)

    def clean(self, value: Any) -> list[int]:
        return [int(pk) for pk in super().clean(value).replace(",", " ").split()]


class SearchForm(forms.Form):
    q = forms.CharField(label=_("Impression"), required=False)
    method = forms.ChoiceField(label=_("Method"), choices=Method.choices, required=False)
    like = forms.ModelChoiceField(Sentence.objects.all(), label=_("More like this"), required=False)
    impression = forms.ModelChoiceField(Impression.objects.all(), label=_("Saved impression"), required=False)
    fit = IdsField(label=_("Fits"), required=False)
    unfit = IdsField(label=_("Does not fit"), required=False)
    song = forms.ModelChoiceField(Song.objects.all(), label=_("Song"), required=False)
    title = forms.CharField(label=_("Title"), max_length=300, required=False)
    singer = forms.CharField(label=_("Singer"), max_length=300, required=False)
    genre = forms.CharField(label=_("Genre"), max_length=60, required=False)
    likes = forms.IntegerField(label=_("Likes at least"), min_value=0, max_value=10**12, required=False)
    tip = forms.ChoiceField(label=_("Tip status"), choices=TipStatus.choices, required=False)
    exclude_literal = forms.BooleanField(required=False)

    def query(self) -> Query:
        if not self.is_valid():
            name, errors = next(iter(self.errors.items()))
            raise Refusal("%(field)s: %(error)s", field=self.fields[name].label, error=errors[0])
        given = {name: value for name, value in self.cleaned_data.items() if value}
        marks = dict.fromkeys(given.pop("unfit", []), False) | dict.fromkeys(given.pop("fit", []), True)
        if len(marks) > MOST_UNSAVED_MARKS:
            raise Refusal("Save the impression to give it more than %(most)s marks.", most=MOST_UNSAVED_MARKS)
        song = given.pop("song", None)
        return Query(given.pop("q", ""), marks=marks, song=song.pk if song else None, **given)
