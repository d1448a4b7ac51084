"""The tabs of the operations pages, which belong to several apps."""

from typing import Any

from django.http import HttpRequest
from django.urls import get_resolver

_TABS = {
    "operations": "Tree",
    "operations-suggestions": "Suggestions",
    "operations-people": "People",
    "operations-site": "Site",
}


def context(request: HttpRequest) -> dict[str, Any]:
    routes = get_resolver().reverse_dict
    return {"operations_tabs": [(route, text) for route, text in _TABS.items() if route in routes]}
