from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from corpus.models import GENRES, Song
from corpus.songs import genres_in_use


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
        fields = ["title", "singer", "genre", "external_id", "play_count", "lyrics", "description", "film_description"]
        widgets = {"genre": GenreInput} | {
            name: forms.Textarea({"rows": 3}) for name in ["lyrics", "description", "film_description"]
        }
        help_texts = {"genre": _("Pick one, type your own, or leave it empty.")}
