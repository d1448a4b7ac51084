from celery import shared_task

from folkweb.bookmarks import changes, store
from folkweb.bookmarks.fetching import fetch_page
from folkweb.bookmarks.models import Bookmark


@shared_task
def fill_in_from_page(bookmark_id: int) -> None:
    """Whatever the owner types or changes while the page is on its way wins."""
    row = Bookmark.objects.filter(pk=bookmark_id)
    url = row.values_list("url", flat=True).first()
    if url is None or not any(page := fetch_page(url)):
        return
    with store.writing():
        if bookmark := row.filter(url=url).first():
            bookmark.title = bookmark.title or page.title
            bookmark.description = bookmark.description or page.description
            store.save([bookmark])


@shared_task
def forget_expired_undos() -> None:
    changes.forget_expired()
