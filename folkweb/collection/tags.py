"""The page of one's tags."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import render

from folkweb.accounts.access import MemberRequest
from folkweb.bookmarks import retagging
from folkweb.bookmarks.listing import page_number
from folkweb.bookmarks.notices import offer_undo
from folkweb.bookmarks.tags import most_used_by
from folkweb.bookmarks.text import distinct_tags
from folkweb.collection.navigation import go_back
from folkweb.templating import counted
from hierarchy.spellings import own_spellings

PAGE, SPELLINGS = 120, 8


def own_tags(request: MemberRequest) -> HttpResponse:
    if request.method == "POST":
        try:
            _change(request, distinct_tags(request.POST.getlist("tag")))
        except ValidationError as error:
            messages.error(request, error.messages[0])
        return go_back(request)
    typed, page = request.GET.get("q", ""), page_number(request.GET.get("page", ""))
    found = most_used_by(request.user, PAGE + 1, count=F("count"), typed=typed, offset=(page - 1) * PAGE)
    spellings = Paginator(own_spellings(request.user) if page == 1 and not typed else [], SPELLINGS)
    context = {
        "tags": found[:PAGE],
        "typed": typed,
        "page": page,
        "has_more": len(found) > PAGE,
        "spellings": spellings.get_page(request.GET.get("spellings")),
    }
    return render(request, "collection/tags.html", context)


def _change(request: MemberRequest, names: list[str]) -> None:
    if not names:
        raise ValidationError("Select one or more tags first.")
    subject = f"“{names[0]}”" if len(names) == 1 else counted(len(names), "tag")
    if "delete" in request.POST:
        undo = retagging.remove(request.user, names)
        offer_undo(request, f"Took {subject} off {counted(undo.count, 'bookmark')}.", undo)
    else:
        name = request.POST.get("name", "")
        undo = retagging.rename(request.user, names, name)
        offer_undo(
            request, f"Changed {subject} to “{name.strip()}” on {counted(undo.count, 'bookmark')}.", undo
        )
