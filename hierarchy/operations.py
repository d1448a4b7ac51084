"""The admin's page for the tree."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from folkweb.accounts.access import for_admins
from folkweb.jobs.models import Job
from hierarchy import schedule
from hierarchy.models import TreeSettings

RUNS_SHOWN = 20


class TreeForm(forms.ModelForm[TreeSettings]):
    fresh = forms.BooleanField(
        required=False, label="Start afresh", help_text="This once, ignore the tree that there is."
    )

    class Meta:
        model = TreeSettings
        fields = ["method", "topics", "leaves", "min_count", "seed"]


@for_admins
def operations(request: HttpRequest) -> HttpResponse:
    form = TreeForm(request.POST or None, instance=TreeSettings.load())
    if form.is_valid():
        form.save()
        schedule.request_build(f"Asked for by {request.user}", fresh=form.cleaned_data["fresh"])
        return redirect("operations")
    runs = Job.objects.filter(key=schedule.KEY).order_by("-pk")[:RUNS_SHOWN]
    return render(request, "hierarchy/operations.html", {"form": form, "runs": runs})
