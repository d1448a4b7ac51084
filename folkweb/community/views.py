from collections import Counter
from typing import Any

from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from folkweb.accounts.access import for_visitors
from folkweb.accounts.models import User
from folkweb.bookmarks import tags
from folkweb.bookmarks.listing import PAGE, PUBLIC_SAMPLE, listing, page_number, savers
from folkweb.bookmarks.models import Bookmark
from folkweb.bookmarks.search import Scope
from folkweb.community.subjects import person_named, tag_named
from hierarchy.outline import Leaf, Outline, site_outline
from hierarchy.places import leaves_of, place_of
from hierarchy.views import at_leaf


def _list_page(request: HttpRequest, template: str, scope: Scope, **context: Any) -> HttpResponse:
    result = listing(scope, request.GET.get("q", ""), request.GET.get("page", ""))
    status = 400 if result.error else 200
    return render(request, f"community/{template}.html", {"listing": result, **context}, status=status)


@for_visitors
def explore(request: HttpRequest) -> HttpResponse:
    return _list_page(request, "explore", Scope())


@for_visitors
def person(request: HttpRequest) -> HttpResponse:
    user = person_named(request)
    uses = {tag.id: tag.count for tag in tags.most_used_by(user, 200, count=F("public_count"))}
    leaves = leaves_of(uses, site_outline())
    return _list_page(request, "person", Scope(person=user), person=user, leaves=leaves)


@for_visitors
def tag(request: HttpRequest) -> HttpResponse:
    subject = tag_named(request)
    return _list_page(request, "tag", Scope(any_tag=[subject.id]), place=place_of(subject, site_outline()))


@at_leaf
def leaf_bookmarks(request: HttpRequest, outline: Outline, leaf: Leaf) -> HttpResponse:
    return _list_page(request, "leaf", Scope(any_tag=[each.id for each in leaf.tags]), leaf=leaf)


@for_visitors
def link(request: HttpRequest, link: int) -> HttpResponse:
    saved = Bookmark.objects.filter(link=link, listed=True).order_by("-pk")
    page = page_number(request.GET.get("page", ""))
    bookmarks = list(saved[(page - 1) * PAGE : page * PAGE])
    if not bookmarks:
        raise Http404
    sample = saved.values_list("listed_tag_ids", flat=True)[:PUBLIC_SAMPLE]
    uses = Counter(int(tag) for ids in sample for tag in ids.split())
    named = tags.public_tags([tag for tag, _ in uses.most_common(30)])
    titles = Counter(each.title for each in bookmarks if each.title)
    context = {
        "shown": max(bookmarks, key=lambda each: titles[each.title]),
        "bookmarks": bookmarks,
        "owners": dict(
            User.objects.filter(pk__in=[b.owner_id for b in bookmarks]).values_list("pk", "username")
        ),
        "savers": (total := savers([link]).get(link, 0)),
        "page": page,
        "has_more": page * PAGE < total,
        "tags": [named[tag]._replace(count=count) for tag, count in uses.most_common() if tag in named],
        "leaves": leaves_of(uses, site_outline()),
    }
    return render(request, "community/link.html", context)
