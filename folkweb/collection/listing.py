"""One's own list, and changes to what it shows."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from folkweb.accounts.access import MemberRequest
from folkweb.bookmarks import changes, index
from folkweb.bookmarks.listing import listing
from folkweb.bookmarks.models import Bookmark, Undo
from folkweb.bookmarks.notices import offer_undo
from folkweb.bookmarks.posting import check_tags
from folkweb.bookmarks.query import parse
from folkweb.bookmarks.search import Scope
from folkweb.collection.forms import TagsField
from folkweb.collection.navigation import go_back, row_id
from folkweb.templating import counted, url, with_query
from hierarchy import schedule
from hierarchy.filing import UNSORTED, filing_of
from hierarchy.shelves import sealed_result, shelf_listing

# Action: its name in the menu, what is said afterwards, and the state that it sets.
ACTIONS = {
    "tag": ("Add tags", "Tagged {}.", {}),
    "untag": ("Remove tags", "Took tags off {}.", {}),
    "read": ("Mark as read", "Marked {} as read.", {"unread": False}),
    "unread": ("Read later", "Kept {} for later.", {"unread": True}),
    "archive": ("Archive", "Archived {}.", {"archived": True}),
    "unarchive": ("Take out of the archive", "Took {} out of the archive.", {"archived": False}),
    "publish": ("Make public", "Made {} public.", {"public": True}),
    "hide": ("Make private", "Made {} private.", {"public": False}),
    "delete": ("Delete", "Deleted {}.", {}),
}


def own_list(request: MemberRequest) -> HttpResponse:
    """`in` narrows the list to a node of one's tree, or to Unsorted."""
    schedule.note_visit(request.user)
    key, query, page = (request.GET.get(name, "") for name in ("in", "q", "page"))
    filing = filing_of(request.user)
    shelf = filing.shelf(key) if filing else None
    if key and not shelf:
        messages.info(request, "That part of your tree is gone. These are all your bookmarks.")
        return redirect(url("bookmarks", q=query))
    if shelf and shelf.key != key:
        return redirect(with_query(shelf.page, q=query, page=page))
    if filing and shelf:
        result, seal = shelf_listing(filing, shelf, query, page)
    else:
        result, seal = listing(Scope(request.user), query, page), ""
    context = {
        "listing": result,
        "has_any": bool(result.bookmarks) or Bookmark.objects.filter(owner=request.user).exists(),
        "actions": ACTIONS,
        "filing": filing,
        "shelf": shelf,
        "unsorted": UNSORTED,
        "seal": seal,
    }
    return render(request, "collection/list.html", context, status=400 if result.error else 200)


@require_POST
def change(request: MemberRequest) -> HttpResponse:
    """A row's button sends its action with its id, as `one`; the bar sends an action for a selection."""
    action, _, one = request.POST.get("one", request.POST.get("action", "")).partition(" ")
    try:
        ids = [row_id(one)] if one else _selected(request)
        if action not in ACTIONS or not ids:
            raise ValidationError("Select some bookmarks and what to do with them.")
        undo = _apply(request, action, ids)
    except ValidationError as error:
        messages.error(request, error.messages[0])
    else:
        offer_undo(request, ACTIONS[action][1].format(counted(undo.count, "bookmark")), undo)
    return go_back(request)


@require_POST
def undo(request: MemberRequest, undo_id: int) -> HttpResponse:
    if found := Undo.objects.filter(owner=request.user, pk=undo_id).first():
        messages.success(request, f"Undone for {counted(changes.revert(found), 'bookmark')}.")
    else:
        messages.error(request, "That can no longer be undone.")
    return go_back(request)


def _selected(request: MemberRequest) -> list[int]:
    if "whole" not in request.POST:
        return [row_id(text) for text in request.POST.getlist("id")]
    query = request.POST.get("q", "")
    if "in" in request.POST:
        return sealed_result(request.user, request.POST.get("in", ""), query, request.POST.get("seal", ""))
    return index.find(Scope(request.user).match(parse(query)))


def _apply(request: MemberRequest, action: str, ids: list[int]) -> Undo:
    if action == "delete":
        return changes.delete(request.user, ids)
    if state := ACTIONS[action][2]:
        return changes.change(request.user, ids, changes.setting(**state))
    tags = check_tags(
        TagsField(error_messages={"required": "Name the tags."}).clean(request.POST.get("tags"))
    )
    return changes.change(
        request.user, ids, changes.retagging(add=tags) if action == "tag" else changes.retagging(remove=tags)
    )
