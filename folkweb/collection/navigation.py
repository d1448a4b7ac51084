from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme


def way_back(request: HttpRequest) -> str:
    """The page of this site that the request says it came from, or else one's list."""
    address = request.POST.get("next") or request.GET.get("next", "")
    local = (
        address.startswith("/") and address.isprintable() and url_has_allowed_host_and_scheme(address, None)
    )
    return address if local else reverse("bookmarks")


def go_back(request: HttpRequest) -> HttpResponse:
    return redirect(way_back(request))


def row_id(text: str) -> int:
    """Anything but a number is the id of no row."""
    return int(text) if text.isdecimal() and len(text) < 19 else 0
