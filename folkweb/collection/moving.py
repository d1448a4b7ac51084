"""Moving in and out, and the tools for saving from elsewhere."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.http import content_disposition_header

from folkweb.accounts.access import MemberRequest
from folkweb.collection.forms import UploadForm
from folkweb.exchange import services
from folkweb.exchange.exporting import export
from folkweb.exchange.formats import WRITERS
from folkweb.exchange.report import Report

IMPORTS_SHOWN = 10


def upload(request: MemberRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        try:
            job = services.start_import(
                owner=request.user, upload=form.cleaned_data["file"], public=form.cleaned_data["public"]
            )
        except ValidationError as error:
            form.add_error(None, error)
        else:
            return redirect("import-report", job.pk)
    imports = services.imports_of(request.user).defer("result").order_by("-pk")[:IMPORTS_SHOWN]
    return render(request, "collection/import.html", {"form": form, "imports": imports})


def report(request: MemberRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(services.imports_of(request.user), pk=job_id)
    return render(request, "collection/report.html", {"job": job, "report": Report(**job.result)})


def download(request: MemberRequest) -> StreamingHttpResponse:
    if (writer := WRITERS.get(request.GET.get("format", "jsonl"))) is None:
        raise Http404
    disposition = content_disposition_header(True, f"bookmarks-{timezone.now():%Y-%m-%d}{writer.suffix}")
    return StreamingHttpResponse(
        export(request.user, writer), writer.content_type, headers={"Content-Disposition": disposition}
    )


def tools(request: MemberRequest) -> HttpResponse:
    form = (
        settings.PUBLIC_URL + reverse("new")
        if settings.PUBLIC_URL
        else request.build_absolute_uri(reverse("new"))
    )
    return render(request, "collection/tools.html", {"form_url": form})


@login_not_required
def manifest(request: HttpRequest) -> JsonResponse:
    """Lets a phone install the site, and offer it when a link is shared."""
    content = {
        "name": "Folkweb",
        "start_url": reverse("bookmarks"),
        "scope": "/",
        "display": "standalone",
        "background_color": "#fbfaf6",
        "theme_color": "#17685a",
        "icons": [
            {"src": static("icon.svg"), "sizes": "any", "type": "image/svg+xml"},
            {
                "src": static("icon-512.png"),
                "sizes": "512x512",
                "type": "image/png",
                "purpose": "any maskable",
            },
        ],
        "share_target": {
            "action": reverse("new"),
            "method": "GET",
            "enctype": "application/x-www-form-urlencoded",
            "params": {"url": "url", "title": "title", "text": "text"},
        },
    }
    return JsonResponse(content, content_type="application/manifest+json")
