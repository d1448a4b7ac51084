"""What linkding has and Folkweb doesn't, answered as by a linkding that has none and takes no uploads."""

from dataclasses import dataclass
from typing import Any

from ninja import Router

from folkweb.accounts.access import MemberRequest
from folkweb.api.bookmarks import owned
from folkweb.api.outputs import Page

router = Router(tags=["Bundles and assets"])


@dataclass
class NoUploads:
    error: str = "Folkweb stores no files with bookmarks."


@router.get("/bundles/", response=Page[Any], summary="Always empty")
def bundles(request: MemberRequest) -> Page[Any]:
    return Page(0, None, None, [])


@router.get("/bookmarks/{id:id}/assets/", response=Page[Any], summary="Always empty")
def assets(request: MemberRequest, id: int) -> Page[Any]:
    owned(request, id)
    return Page(0, None, None, [])


@router.post("/bookmarks/{id:id}/assets/upload/", response={403: NoUploads}, summary="Always refused")
def upload_asset(request: MemberRequest, id: int) -> NoUploads:
    return NoUploads()


@router.post("/bookmarks/singlefile/", response={403: NoUploads}, summary="Always refused")
def upload_snapshot(request: MemberRequest) -> NoUploads:
    return NoUploads()
