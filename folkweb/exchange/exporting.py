"""One person's bookmarks as a file, in bounded memory."""

from collections.abc import Iterator
from itertools import islice

from folkweb.accounts.models import User
from folkweb.bookmarks import index
from folkweb.bookmarks.models import Bookmark
from folkweb.bookmarks.posts import Post
from folkweb.exchange.formats import Writer

_CHUNK = 2000
_COLUMNS = ["title", "description", "notes", "created", "modified", "public", "unread", "archived"]


def export(owner: User, writer: Writer) -> Iterator[str]:
    """The file in pieces large enough to send, oldest bookmark first."""
    pieces = writer.write(_posts(owner))
    while some := list(islice(pieces, 500)):
        yield "".join(some)


def _posts(owner: User) -> Iterator[Post]:
    # Short queries, so that a slow download holds no transaction open.
    ids = index.find(index.Match([index.owned_by(owner.pk)]), oldest_first=True)
    for start in range(0, len(ids), _CHUNK):
        some = ids[start : start + _CHUNK]
        rows = Bookmark.objects.filter(pk__in=some).values_list("pk", "url", "tags", *_COLUMNS)
        posts = {pk: Post(url, tags, owner.username, *rest) for pk, url, tags, *rest in rows}
        yield from (posts[pk] for pk in some if pk in posts)
