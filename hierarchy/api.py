"""The trees and FolkRank in the REST API. Whoever mounts these routers sets `request.user`."""

from django.http import HttpRequest, HttpResponse
from ninja import Router, Schema
from ninja.errors import AuthenticationError

from folkweb.accounts.access import may_browse
from hierarchy.export import as_json
from hierarchy.outline import site_outline

router, open_router = Router(tags=["topics"]), Router(tags=["topics"])


class RankedName(Schema):
    name: str
    score: float


class RankedLink(Schema):
    url: str
    title: str
    score: float


class TreeLeaf(Schema):
    page: str
    tags: list[str]
    users: list[RankedName]
    links: list[RankedLink]


class TreeDescriptor(Schema):
    tag: str
    leaves: list[TreeLeaf]


class TreeTopic(Schema):
    label: list[str]
    page: str
    descriptors: list[TreeDescriptor]


class Tree(Schema):
    topics: list[TreeTopic]


@open_router.get("/hierarchy/", response=Tree)
def site_tree(request: HttpRequest) -> HttpResponse:
    """The site's tree, with each leaf's ranked people and links."""
    if not may_browse(request):
        raise AuthenticationError
    return HttpResponse(as_json(site_outline()), content_type="application/json")
