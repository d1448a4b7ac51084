"""What linkding's lists and their filters mean in Folkweb's search."""

from django.core.exceptions import ValidationError
from django.http import HttpRequest

from folkweb.accounts.access import MemberRequest
from folkweb.api import outputs, tagnames
from folkweb.api.inputs import Search
from folkweb.api.outputs import Bookmark, Page
from folkweb.bookmarks.paging import Selection
from folkweb.bookmarks.query import Clause, Kind, parse
from folkweb.bookmarks.search import Scope


def own(request: MemberRequest, search: Search, *, archived: bool) -> Page[Bookmark]:
    switches = {"unread": search.unread, "public": search.shared, "archived": "yes" if archived else "no"}
    states = [Clause(Kind.STATE, state, value == "no") for state, value in switches.items() if value != "off"]
    return _page(request, search, Scope(request.user), states)


def shared(request: HttpRequest, search: Search, *, person: str) -> Page[Bookmark]:
    if search.unread == "yes" or search.shared == "no":  # In public, every bookmark is read and shared.
        return Page(0, None, None, [])
    return _page(request, search, Scope(), [Clause(Kind.PERSON, person)] if person else [])


def _page(request: HttpRequest, search: Search, scope: Scope, clauses: list[Clause]) -> Page[Bookmark]:
    def read(limit: int, offset: int) -> tuple[int, list[Bookmark]]:
        typed = tagnames.as_searched(scope.owner, parse(search.q))
        selection = Selection(scope, typed + clauses, search.sort, search.added_since, search.modified_since)
        total, rows = selection.stretch(limit=limit, offset=offset)
        reader = request.user.pk
        return total, [outputs.bookmark_for(reader, row) for row in rows]

    try:
        return outputs.page(request, search, read)
    except ValidationError as error:
        raise ValidationError({"q": error.messages}) from error
