from django.http import HttpResponse
from django.shortcuts import render

from workspace.access import Request, allow


@allow()
def home(request: Request) -> HttpResponse:
    return render(request, "base.html")
