"""Who or what a public page or a ranking is about. One with nothing public is not found, like one unknown."""

from collections.abc import Iterable

from django.http import Http404

from folkweb.accounts.models import User
from folkweb.bookmarks import index
from folkweb.bookmarks.links import BadURLError, link_of
from folkweb.bookmarks.models import Bookmark
from folkweb.bookmarks.search import Scope
from folkweb.bookmarks.tags import TagUse, public_tag
from hierarchy.questions import Question

MOST_SUBJECTS = 50


def person_named(name: str) -> User:
    user = User.objects.filter(username=name.replace("\0", "")).first()
    if user is None or not index.find(Scope(person=user).match(), limit=1):
        raise Http404
    return user


def tag_named(name: str) -> TagUse:
    tag = public_tag(name)
    if tag is None:
        raise Http404
    return tag


def public_link(link: int) -> int:
    if not Bookmark.objects.filter(link=link, listed=True).exists():
        raise Http404
    return link


def question_about(*, tags: Iterable[str], users: Iterable[str], urls: Iterable[str]) -> Question:
    try:
        links = {link_of(url.strip()).id for url in urls}
    except BadURLError as error:
        raise Http404 from error
    return Question(
        tags=tuple(sorted({tag_named(name).id for name in tags})),
        users=tuple(sorted({person_named(name).pk for name in users})),
        links=tuple(sorted(map(public_link, links))),
    )
