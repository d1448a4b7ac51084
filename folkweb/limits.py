"""Refusing clearly: a request that is too large, before any of it is read, or one that can't be stored."""

import errno
import logging
from collections.abc import Callable

from django.conf import settings
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

MAX_UPLOAD = 200_000_000
UPLOAD_PATH = "/import"

logger = logging.getLogger(__name__)


class BodyLimitMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        limit = MAX_UPLOAD if request.path == UPLOAD_PATH else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        length = request.META.get("CONTENT_LENGTH") or ""
        if not length.isdecimal() or int(length[:20]) <= limit:
            return self.get_response(request)
        return _refusal(request, 413, "Too large", f"This is larger than the limit of {limit / 1e6:.3g} MB.")

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        full = isinstance(error, OSError) and error.errno in {errno.ENOSPC, errno.EDQUOT}
        if not (full or isinstance(error, OperationalError)):
            return None
        logger.error("Storage failed", exc_info=error)
        detail = "The database can't be reached, or the disk is full. Go back and try again later."
        return _refusal(request, 503, "Storage is unavailable", detail)


def _refusal(request: HttpRequest, status: int, heading: str, detail: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=status)
    return HttpResponse(
        render_to_string("refusal.html", {"heading": heading, "detail": detail}), status=status
    )
