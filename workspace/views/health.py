"""For load balancers and monitors. Open to strangers, so they say no more than what is up."""

from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from workspace.models import Lane
from workspace.sweeping import live_workers


def alive(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"alive": True})


def ready(request: HttpRequest) -> JsonResponse:
    """Ready needs only the database: people can label while the workers are down."""
    try:
        served = {lane for lanes in live_workers().values_list("lanes", flat=True) for lane in lanes}
    except DatabaseError:
        return JsonResponse({"database": False}, status=503)
    return JsonResponse({"database": True, "workers": {lane: lane in served for lane in Lane.values}})
