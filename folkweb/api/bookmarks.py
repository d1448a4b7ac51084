"""linkding's routes for bookmarks."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router

from folkweb.accounts.access import MemberRequest
from folkweb.api import lists, tagnames
from folkweb.api.authentication import from_another_site
from folkweb.api.inputs import BookmarkChange, NewBookmark, Search, WholeBookmark
from folkweb.api.outputs import Bookmark, Page, bookmark_for
from folkweb.bookmarks import changes, models, posting
from folkweb.bookmarks.fetching import PageInfo, fetch_page

router = Router(tags=["Bookmarks"])

_OVERWRITTEN = {"title", "description", "notes", "unread", "public"}


@dataclass
class Metadata:
    url: str
    title: str | None
    description: str | None
    preview_image: None


@dataclass
class Check:
    bookmark: Bookmark | None
    metadata: Metadata
    auto_tags: list[str]


@router.get("/bookmarks/", response=Page[Bookmark], summary="List your bookmarks")
def own_bookmarks(request: MemberRequest, search: Query[Search]) -> Page[Bookmark]:
    """Those that are not archived."""
    return lists.own(request, search, archived=False)


@router.get("/bookmarks/archived/", response=Page[Bookmark], summary="List your archive")
def archived_bookmarks(request: MemberRequest, search: Query[Search]) -> Page[Bookmark]:
    return lists.own(request, search, archived=True)


@router.get("/bookmarks/shared/", response=Page[Bookmark], auth=None, summary="List public bookmarks")
def shared_bookmarks(request: HttpRequest, search: Query[Search], user: str = "") -> Page[Bookmark]:
    """Everybody's, or those of `user`. Other people's come without notes, private tags or states."""
    return lists.shared(request, search, person=user)


@router.post("/bookmarks/", response={201: Bookmark}, summary="Save a bookmark")
def save_bookmark(request: MemberRequest, body: NewBookmark, disable_scraping: str | None = None) -> Bookmark:
    """A link that is already saved gets this title, description, notes, tags, `unread` and `shared`.

    An empty title or description is filled from the page, unless `disable_scraping` is present.
    """
    owner = request.user
    tags = tagnames.as_meant(owner, body.tags)
    if disable_scraping is None and not (body.title and body.description):
        page = fetch_page(body.url)
        body.title, body.description = body.title or page.title, body.description or page.description
    try:
        saved = posting.create(owner, fetch=False, **body.model_dump(exclude_unset=True) | {"tags": tags})
    except posting.AlreadySavedError as error:
        tags = tagnames.as_meant(owner, body.tags, present=error.existing.tags)
        saved = posting.update(owner, error.existing.id, tags=tags, **body.model_dump(include=_OVERWRITTEN))
    return bookmark_for(owner.pk, saved)


@router.get("/bookmarks/check/", response=Check, summary="Look a link up")
def check_link(request: MemberRequest, url: str = "") -> Check:
    """Your bookmark of the link, if any, and what its page says now."""
    saved = posting.saved_as(request.user, url)
    page = PageInfo() if from_another_site(request) else fetch_page(url)
    metadata = Metadata(url, page.title or None, page.description or None, None)
    return Check(bookmark_for(request.user.pk, saved) if saved else None, metadata, [])


@router.get("/bookmarks/{id:id}/", response=Bookmark, summary="Read a bookmark")
def read_bookmark(request: MemberRequest, id: int) -> Bookmark:
    return bookmark_for(request.user.pk, owned(request, id))


@router.put("/bookmarks/{id:id}/", response=Bookmark, summary="Change a bookmark, giving its URL")
def put_bookmark(request: MemberRequest, id: int, body: WholeBookmark) -> Bookmark:
    """Fields that are left out stay as they are."""
    return patch_bookmark(request, id, body)


@router.patch("/bookmarks/{id:id}/", response=Bookmark, summary="Change a bookmark")
def patch_bookmark(request: MemberRequest, id: int, body: BookmarkChange) -> Bookmark:
    """Fields that are left out stay as they are."""
    fields: dict[str, Any] = body.model_dump(exclude_unset=True)
    if "tags" in fields:
        fields["tags"] = tagnames.as_meant(request.user, body.tags, present=owned(request, id).tags)
    return bookmark_for(request.user.pk, posting.update(request.user, id, **fields))


@router.delete("/bookmarks/{id:id}/", response={204: None}, summary="Delete a bookmark")
def delete_bookmark(request: MemberRequest, id: int) -> None:
    changes.delete(request.user, [owned(request, id).id])


@router.post("/bookmarks/{id:id}/archive/", response={204: None}, summary="Archive a bookmark")
def archive_bookmark(request: MemberRequest, id: int) -> None:
    posting.update(request.user, id, archived=True)


@router.post("/bookmarks/{id:id}/unarchive/", response={204: None}, summary="Take one out of the archive")
def unarchive_bookmark(request: MemberRequest, id: int) -> None:
    posting.update(request.user, id, archived=False)


def owned(request: MemberRequest, bookmark_id: int) -> models.Bookmark:
    return get_object_or_404(models.Bookmark, owner=request.user, pk=bookmark_id)
