"""Refusing a request that is too large before any of it is read."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

MAX_UPLOAD = 200 * 1024 * 1024
UPLOAD_PATH = "/import"


class BodyLimitMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        limit = MAX_UPLOAD if request.path == UPLOAD_PATH else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        length = request.META.get("CONTENT_LENGTH") or ""
        if not length.isdecimal() or int(length[:20]) <= limit:
            return self.get_response(request)
        detail = f"This is larger than the limit of {limit / 2**20:g} MB."
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": detail}, status=413)
        context = {"heading": "Too large", "detail": f"{detail} Nothing was stored."}
        return HttpResponse(render_to_string("refusal.html", context), status=413)
