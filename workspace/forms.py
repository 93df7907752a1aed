from django import forms
from django.contrib.auth.forms import BaseUserCreationForm, UsernameField
from django.utils.translation import gettext_lazy as _

from workspace.models import Person, Role


class RolesForm(forms.Form):
    roles = forms.MultipleChoiceField(label=_("Roles"), choices=Role.choices, widget=forms.CheckboxSelectMultiple)


class JoinForm(BaseUserCreationForm):
    class Meta:
        model = Person
        fields = ["username"]
        field_classes = {"username": UsernameField}


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What it is for"), max_length=100)
    person = forms.ModelChoiceField(Person.objects.filter(is_active=True), label=_("Acts as"))
    read_only = forms.BooleanField(label=_("Read-only: sees approved tips alone"), required=False, initial=True)

    def clean(self) -> None:
        person = self.cleaned_data.get("person")
        if person and self.cleaned_data["read_only"] and not person.is_curator:
            self.add_error("person", _("A read-only token must act as a curator, or it could read no tips."))
