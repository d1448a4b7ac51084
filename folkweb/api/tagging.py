"""Folkweb's help with choosing tags. Here names keep their spaces."""

from dataclasses import dataclass

from ninja import Query, Router
from pydantic import BaseModel, Field

from folkweb.accounts.access import MemberRequest
from folkweb.bookmarks import tags
from folkweb.bookmarks.text import MAX_TAGS
from recommender import services

router = Router(tags=["Choosing tags"])


class Draft(BaseModel):
    url: str = ""
    title: str = ""
    description: str = ""
    tag: list[str] = Field([], max_length=MAX_TAGS, description="Repeat it for each tag already chosen.")


@dataclass
class Suggestion:
    tag: str
    score: float
    reason: str


@dataclass
class Suggestions:
    suggestions: list[Suggestion]


@dataclass
class Completion:
    name: str
    count: int


@dataclass
class Completions:
    results: list[Completion]


@router.get("/suggest/", response=Suggestions, summary="Suggest tags for a link")
def suggest_tags(request: MemberRequest, draft: Query[Draft]) -> Suggestions:
    """Best first. No page is fetched. If you then save the link, the recommender learns how it did."""
    found = services.suggest(
        request.user, url=draft.url, title=draft.title, description=draft.description, tags=draft.tag
    )
    return Suggestions([Suggestion(each.tag, each.score, each.reason) for each in found])


@router.get("/tags/complete/", response=Completions, summary="Complete a tag")
def complete_tag(request: MemberRequest, q: str = "") -> Completions:
    """Your own tags and then public ones that have a word starting with `q`, most used first."""
    return Completions([Completion(tag.name, tag.count) for tag in tags.complete(request.user, q)])
