from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from corpus.files.cells import storable
from corpus.files.columns import UNREAD
from corpus.files.contents import ENCODINGS
from corpus.files.flags import choices_from
from corpus.files.limits import check_file_size
from corpus.files.reviews import Choices
from corpus.files.tables import Table
from corpus.models import GENRES, Song
from corpus.songs import DETAILS, genres_in_use
from workspace.errors import Refusal


class GenreInput(forms.TextInput):
    """Free text that suggests the paper's genres and those in use, by their labels."""

    template_name = "corpus/genre_input.html"

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        context = super().get_context(name, GENRES.get(value, value), attrs)
        context["widget"]["suggestions"] = (dict(genres_in_use()) | GENRES).values()
        return context


class SongForm(forms.ModelForm):
    class Meta:
        model = Song
        fields = DETAILS
        widgets = {"genre": GenreInput} | {
            name: forms.Textarea({"rows": 3}) for name in ["lyrics", "description", "film_description"]
        }
        help_texts = {"genre": _("Pick one, type your own, or leave it empty.")}


class FileForm(forms.Form):
    file = forms.FileField(label=_("File"), allow_empty_file=True)
    encoding = forms.ChoiceField(
        label=_("Encoding"), required=False, choices=[("", _("Detect it")), *ENCODINGS.items()]
    )

    def upload(self) -> tuple[bytes, str]:
        """The file's bytes and name."""
        file = self.cleaned_data["file"]
        check_file_size(file.size)
        return file.read(), storable(file.name)


class ReviewsForm(FileForm):
    """Reviews, pasted or in a file, and the corrections that the preview offers."""

    COLUMN_LABELS = {
        "text": _("Review"),
        "likes": _("Likes"),
        "song": _("Title"),
        "singer": _("Singer"),
        "song_id": _("Song id"),
    }

    pasted = forms.CharField(
        label=_("Reviews"),
        help_text=_("One review a line, or cells copied from a spreadsheet."),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 6}),
    )
    as_sentences = forms.BooleanField(label=_("Each row is one ready sentence; do not clean or cut it"), required=False)
    header = forms.NullBooleanField(
        label=_("Header row"),
        widget=forms.Select(choices=[("", _("Detect it")), ("true", _("There is one")), ("false", _("There is none"))]),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["file"].required = False
        for name, label in self.COLUMN_LABELS.items():
            self.fields[f"{name}_column"] = forms.CharField(label=label, required=False, widget=forms.Select)

    @property
    def has_reviews(self) -> bool:
        return bool(self.cleaned_data["file"] or self.cleaned_data["pasted"].strip())

    def source(self) -> tuple[bytes, str, Choices]:
        choices = choices_from(self.cleaned_data)
        if not self.has_reviews:
            raise Refusal("Paste some reviews or choose a file.")
        if not self.cleaned_data["file"]:
            return self.cleaned_data["pasted"].encode(), gettext("Pasted reviews"), replace(choices, encoding="utf_8")
        if self.cleaned_data["pasted"].strip():
            raise Refusal("Give either pasted reviews or a file. The others can be added afterwards.")
        return *self.upload(), choices

    def offer_columns(self, table: Table) -> list[forms.BoundField]:
        """The column pickers, each opening with what the reader made of the file."""
        columns = [(str(column + 1), table.label(column)) for column in range(table.width)]
        for name in self.COLUMN_LABELS:
            guessed = name in table.columns and not self.cleaned_data[f"{name}_column"]
            guess = gettext("Guessed: %(column)s") % {"column": table.label(table.columns[name])} if guessed else "—"
            self.fields[f"{name}_column"].widget.choices = [("", guess), *columns, (UNREAD, _("Leave unread"))]
        return [self[f"{name}_column"] for name in self.COLUMN_LABELS]
