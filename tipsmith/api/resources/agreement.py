"""A campaign's agreement, and the audits that measure the model's tips."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from annotation.agreement import agreement_of
from annotation.models import Campaign
from annotation.stats.kappa import Undefined
from ranking import audits
from ranking.models import Audit
from tipsmith.api.access import Call
from tipsmith.api.endpoints import endpoint
from tipsmith.api.inputs import Input, Rows, Values, Whole
from workspace.models import Person, Role


def _figure(**options: Any) -> serializers.FloatField:
    return serializers.FloatField(allow_null=True, **options)


class Kappa(serializers.Serializer):
    kappa = _figure(help_text=_("Fleiss' kappa, with its 95% interval from `low` to `high`."))
    low = _figure()
    high = _figure()
    items = serializers.IntegerField()
    band = serializers.CharField(allow_null=True)
    undefined = serializers.ChoiceField(
        [reason.value for reason in Undefined], allow_null=True, help_text=_("Why there is no kappa.")
    )


class CriterionKappa(Kappa):
    number = serializers.IntegerField()
    name = serializers.CharField()
    ticks = serializers.IntegerField()


class GenreKappa(Kappa):
    genre = serializers.CharField()


class PeriodKappa(Kappa):
    ended_at = serializers.DateTimeField(allow_null=True)
    new_guidelines = serializers.BooleanField()


class AnnotatorFigures(serializers.Serializer):
    name = serializers.CharField()
    answers = serializers.IntegerField()
    yes_rate = _figure()
    kappa_without = _figure()
    pace = _figure(help_text=_("Seconds an answer."))
    gold_right = serializers.IntegerField()
    gold_answers = serializers.IntegerField()


class PairKappa(serializers.Serializer):
    first = serializers.CharField()
    second = serializers.CharField()
    kappa = _figure(help_text=_("Cohen's kappa."))
    items = serializers.IntegerField()


class Agreement(Kappa):
    alpha = _figure(help_text=_("Krippendorff's alpha."))
    observed = _figure(help_text=_("The share of pairs of answers that agree."))
    answers = serializers.IntegerField()
    random_only = serializers.BooleanField(help_text=_("Whether items drawn for being borderline were left out."))
    hidden = serializers.IntegerField(help_text=_("Items left out because you may still answer them."))
    criteria = CriterionKappa(many=True)
    confusion = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text=_("For two criteria, the pairs of answers that ticked one each. The diagonal counts both."),
    )
    genres = GenreKappa(many=True)
    periods = PeriodKappa(many=True)
    annotators = AnnotatorFigures(many=True)
    pairs = PairKappa(many=True)


class AgreementQuery(Input):
    all_items = serializers.BooleanField(default=False, help_text=_("Count items drawn for being borderline too."))


class NewAudit(Input):
    name = serializers.CharField(max_length=200)
    annotators = Rows(Person.objects.all())
    songs = Whole(min_value=1, max_value=audits.MOST_SONGS, help_text=_("How many, drawn at random."))


class AuditSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    campaign = serializers.IntegerField(source="campaign_id")
    name = serializers.CharField(source="campaign.name")
    model_version = serializers.IntegerField(source="version.number")


class Outcome(serializers.Serializer):
    tips = serializers.IntegerField()
    judged = serializers.IntegerField()
    precision = serializers.ListField(child=_figure(), help_text=_("At 1, 2 and so on, in percent."))


@endpoint(_("Get a campaign's agreement"), Role.INSPECTOR, query=AgreementQuery, gives=Agreement)
def get_agreement(request: Call, campaign: int, query: Values) -> dict[str, Any]:
    return agreement_of(get_object_or_404(Campaign, pk=campaign), request.user, **query).as_json()


@endpoint(_("List audits, newest first"), Role.CURATOR, Role.INSPECTOR, lists=AuditSerializer)
def list_audits(request: Call) -> QuerySet[Audit]:
    return Audit.objects.select_related("campaign", "version").order_by("-pk")


@endpoint(
    _("Have annotators judge the model's tips"),
    Role.CURATOR,
    Role.INSPECTOR,
    takes=NewAudit,
    gives=AuditSerializer,
    status=201,
)
def start_audit(request: Call, body: Values) -> Audit:
    return audits.start_audit(by=request.user, **body)


@endpoint(_("Get an audit's precision so far"), Role.CURATOR, Role.INSPECTOR, gives=Outcome)
def get_audit_outcome(request: Call, audit: int) -> audits.Outcome:
    return audits.outcome_of(get_object_or_404(Audit, pk=audit))
