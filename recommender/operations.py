"""The admin's page for suggestions."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from folkweb.accounts.access import for_admins
from folkweb.jobs.models import Job
from recommender import schedule
from recommender.models import Rebuild, Score, SuggestionSettings

RUNS_SHOWN = 10
WINDOWS_SHOWN = 20


class SettingsForm(forms.ModelForm[SuggestionSettings]):
    class Meta:
        model = SuggestionSettings
        fields = ["threshold", "window", "interval", "budget"]


@for_admins
def operations(request: HttpRequest) -> HttpResponse:
    from recommender import charts

    form = SettingsForm(request.POST or None, instance=SuggestionSettings.load())
    if form.is_valid():
        form.save()
        if "rebuild" in request.POST:
            schedule.request_rebuild(f"Asked for by {request.user}")
        else:
            messages.success(request, "Saved.")
        return redirect("operations-suggestions")
    window = schedule.state()[0].window
    scores = list(Score.objects.order_by("-pk").values_list("pk", "created", "f1")[: WINDOWS_SHOWN * window])
    rebuilds = list(Rebuild.objects.order_by("pk"))
    last = rebuilds[-1].report if rebuilds else None
    context = {
        "form": form,
        "window": window,
        "timeline": charts.timeline_of(scores[::-1], rebuilds, window) if scores else None,
        "last": last,
        "surfaces": charts.surfaces_of(last["trials"], last["predicted"]) if last and last["trials"] else [],
        "runs": Job.objects.filter(key=schedule.KEY).order_by("-pk")[:RUNS_SHOWN],
    }
    return render(request, "recommender/operations.html", context)
