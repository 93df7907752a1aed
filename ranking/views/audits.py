from django.http import HttpResponse
from django.shortcuts import redirect, render

from ranking.audits import outcome_of, start_audit
from ranking.engine.metrics import CUTOFFS
from ranking.forms import AuditForm
from ranking.models import Audit
from ranking.precision_plot import precision_plot
from workspace.access import Request, allow
from workspace.models import Role
from workspace.pages import page_of, refusals_on


@allow(Role.CURATOR, Role.INSPECTOR)
def audits(request: Request) -> HttpResponse:
    form = AuditForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            start_audit(by=request.user, **form.cleaned_data)
            return redirect("ranking:audits")
    page = page_of(request, Audit.objects.select_related("campaign", "version").order_by("-pk"), 5)
    rows = [
        {
            "audit": audit,
            "outcome": (outcome := outcome_of(audit)),
            "figures": [(k, outcome.precision[k - 1]) for k in CUTOFFS],
            "plot": precision_plot({"audited": outcome.precision}),
        }
        for audit in page
    ]
    return render(request, "ranking/audits.html", {"form": form, "page": page, "rows": rows})
