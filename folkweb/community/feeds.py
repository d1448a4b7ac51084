"""Atom feeds of public bookmarks.

Feed readers can't sign in, so where visitors may not browse, a member's feed addresses carry a key. It
opens feeds and nothing else, and ends when the member's password changes.
"""

import re
from collections.abc import Callable
from functools import wraps

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseForbidden
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape

from folkweb.accounts.access import may_browse
from folkweb.accounts.models import Site, User
from folkweb.bookmarks import index
from folkweb.bookmarks.listing import PAGE, owners_of, shown
from folkweb.bookmarks.search import Scope
from folkweb.templating import url
from hierarchy.outline import site_outline
from hierarchy.places import leaf_at
from hierarchy.subjects import person_named, tag_named

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def feed_address(request: HttpRequest, route: str, *arguments: int, **query: str) -> str:
    if isinstance(request.user, User) and not Site.load().open_to_visitors:
        query["key"] = _key_of(request.user)
    return url(route, *arguments, **query)


def _key_of(user: User) -> str:
    return (
        f"{user.pk}-{salted_hmac('feeds', f'{user.pk} {user.password}', algorithm='sha256').hexdigest()[:32]}"
    )


def _feed_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @login_not_required
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: int) -> HttpResponse:
        key = re.fullmatch(r"([0-9]{1,18})-\w+", request.GET.get("key", ""))
        user = User.objects.filter(pk=key[1], is_active=True).first() if key else None
        if (key and user and constant_time_compare(key[0], _key_of(user))) or may_browse(request):
            return view(request, **arguments)
        return HttpResponseForbidden("This site is for members. Sign in and copy the feed's address again.")

    return guarded


@_feed_view
def person(request: HttpRequest) -> HttpResponse:
    user = person_named(request.GET.get("name", ""))
    return _feed(request, Scope(person=user), user.username, url("person", name=user.username))


@_feed_view
def tag(request: HttpRequest) -> HttpResponse:
    subject = tag_named(request.GET.get("name", ""))
    return _feed(request, Scope(any_tag=[subject.id]), f"#{subject.name}", url("tag", name=subject.name))


@_feed_view
def leaf(request: HttpRequest, anchor: int) -> HttpResponse:
    if (found := leaf_at(anchor, site_outline())) is None:
        raise Http404
    return _feed(request, Scope(any_tag=[each.id for each in found.tags]), found.title, found.page)


def _feed(request: HttpRequest, scope: Scope, title: str, page: str) -> HttpResponse:
    absolute = request.build_absolute_uri
    feed = Atom1Feed(f"{_NOT_IN_XML.sub('', title)} · Folkweb", absolute(page), None, feed_url=absolute())
    bookmarks = shown(scope, index.find(scope.match(), limit=PAGE))
    owners = owners_of(bookmarks)
    for bookmark in bookmarks:
        feed.add_item(
            title=_NOT_IN_XML.sub("", bookmark.title or bookmark.url),
            link=bookmark.url,
            description=escape(_NOT_IN_XML.sub("", bookmark.description)),  # Readers take it as HTML.
            author_name=owners[bookmark.owner_id],
            pubdate=bookmark.created,
            updateddate=bookmark.created,  # `modified` would tell of changes to private notes.
            unique_id=absolute(f"{url('link', bookmark.link)}#{bookmark.id}"),
            categories=[_NOT_IN_XML.sub("", name) for name in bookmark.listed_tags],
        )
    return HttpResponse(feed.writeString("utf-8"), feed.content_type)
