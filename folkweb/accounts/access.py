"""Who may open a view. A view is for members unless it is marked otherwise."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase

from folkweb.accounts.models import Site, User

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class MemberRequest(HttpRequest):
    """The type of a request to a view for members."""

    user: User


def may_browse(request: HttpRequest) -> bool:
    return request.user.is_authenticated or Site.load().open_to_visitors


def for_visitors(view: View) -> View:
    """Mark a view of public data: visitors may open it while the site is open to them."""
    view.__dict__["for_visitors"] = True
    return view


def for_admins(view: View) -> View:
    @wraps(view)
    def guarded(request: MemberRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_superuser:
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return cast(View, guarded)


class AccessMiddleware(LoginRequiredMiddleware):
    def process_view(
        self, request: HttpRequest, view_func: Any, view_args: Any, view_kwargs: Any
    ) -> HttpResponseBase | None:
        if request.resolver_match and request.resolver_match.namespace == "api":
            return None  # The API checks for itself, and refuses with 401.
        if getattr(view_func, "for_visitors", False) and may_browse(request):
            return None
        return super().process_view(request, view_func, view_args, view_kwargs)
