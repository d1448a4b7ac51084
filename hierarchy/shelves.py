"""One's own list, narrowed to a shelf of one's tree."""

from hashlib import blake2b

from django.core.exceptions import ValidationError

from folkweb.accounts.models import User
from folkweb.bookmarks.listing import PAGE, RELATED, Listing, page_number, savers, shown
from folkweb.bookmarks.query import Kind, parse
from folkweb.bookmarks.search import Scope
from folkweb.bookmarks.text import tag_key
from hierarchy.filing import Filing, Ids, Shelf, filing_of


def shelf_listing(filing: Filing, shelf: Shelf, query: str, page: str) -> tuple[Listing, str]:
    """One page of a search on a shelf, and a seal of the whole result."""
    result = Listing(query, page_number(page))
    try:
        result.clauses = parse(query)
        ids = filing.find(shelf, result.clauses)
    except ValidationError as error:
        result.error = error.messages[0]
        return result, ""
    end = result.page * PAGE
    result.bookmarks = shown(Scope(filing.owner), ids[end - PAGE : end].tolist())
    result.total, result.has_more = len(ids), len(ids) > end
    result.savers = savers({bookmark.link for bookmark in result.bookmarks})
    chosen = {tag_key(clause.value) for clause in result.clauses if clause.kind is Kind.TAG}
    related = filing.tags_on(ids, limit=RELATED + len(chosen))
    result.related = [tag for tag in related if tag_key(tag.name) not in chosen][:RELATED]
    return result, _seal(ids)


def sealed_result(owner: User, key: str, query: str, seal: str) -> list[int]:
    """The whole result that a page showed. A rebuild can change what a shelf holds, hence the seal."""
    filing = filing_of(owner)
    if filing and (shelf := filing.shelf(key)) and _seal(ids := filing.find(shelf, parse(query))) == seal:
        return list(ids.tolist())
    raise ValidationError("This list has changed since you saw it, so nothing was done. Here it is now.")


def _seal(ids: Ids) -> str:
    return blake2b(ids.tobytes(), digest_size=12).hexdigest()
