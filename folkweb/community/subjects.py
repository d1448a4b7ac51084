"""Who or what a public page is about. One with nothing public is not found, like one that doesn't exist."""

from django.http import Http404, HttpRequest

from folkweb.accounts.models import User
from folkweb.bookmarks import index
from folkweb.bookmarks.search import Scope
from folkweb.bookmarks.tags import TagUse, public_tag


def person_named(request: HttpRequest) -> User:
    user = User.objects.filter(username=request.GET.get("name", "").replace("\0", "")).first()
    if user is None or not index.find(Scope(person=user).match(), limit=1):
        raise Http404
    return user


def tag_named(request: HttpRequest) -> TagUse:
    tag = public_tag(request.GET.get("name", ""))
    if tag is None:
        raise Http404
    return tag
