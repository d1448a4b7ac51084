"""Who is calling, and whether they may."""

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from ninja.errors import AuthenticationError, HttpError
from ninja.security.base import AuthBase
from ninja.utils import check_csrf

from folkweb.accounts.access import may_browse
from folkweb.accounts.tokens import user_for_token
from folkweb.api.rates import count_request

_NO_CREDENTIALS = "Authentication credentials were not provided."


def admit(request: HttpRequest) -> None:
    """Set `request.user`, or raise the refusal. A token that is given decides, whatever the session says."""
    token = _token(request)
    if token is not None:
        request.user = user_for_token(token) or AnonymousUser()
    count_request(request)
    if token is not None and not request.user.is_authenticated:
        raise AuthenticationError(message="Invalid token.")
    if not may_browse(request):
        raise AuthenticationError(message=_NO_CREDENTIALS)
    if token is None and request.user.is_authenticated:
        _ = request.body  # Kept for the route: the check would use up a form's stream.
        if check_csrf(request):
            raise HttpError(403, "CSRF check failed. Send the X-CSRFToken header, or use a token.")


def from_another_site(request: HttpRequest) -> bool:
    """Whether a link elsewhere may have made a signed-in browser send this."""
    return _token(request) is None and request.headers.get("Sec-Fetch-Site") in {"cross-site", "same-site"}


class Token(AuthBase):
    """Keeps a route to members, whom `admit` has recognised."""

    openapi_type = "http"
    openapi_scheme = "bearer"
    openapi_description = "`Authorization: Token <key>` and a signed-in session work as well."

    def __call__(self, request: HttpRequest) -> object:
        if not request.user.is_authenticated:
            raise AuthenticationError(message=_NO_CREDENTIALS)
        return request.user


def _token(request: HttpRequest) -> str | None:
    scheme, _, token = request.headers.get("Authorization", "").strip().partition(" ")
    return token.strip() if scheme.lower() in {"token", "bearer"} else None
