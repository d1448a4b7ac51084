"""Filling an empty site with the sample community."""

from datetime import datetime

from folkweb.accounts.services import account_named
from folkweb.bookmarks.posts import Post
from folkweb.demo.community import DEMO_USER, sample_posts
from folkweb.exchange.formats import Record
from folkweb.exchange.importing import Importer
from hierarchy import building
from hierarchy.models import Tree

__all__ = ["DEMO_USER", "PASSWORD", "fill"]

PASSWORD = "folkweb"


def fill() -> None:
    """The tree comes last, so a start that was cut short is made up for by the next."""
    if Tree.objects.exists():
        return
    posts = (Post(**{**post, "time": datetime.fromisoformat(post["time"])}) for post in sample_posts())
    Importer().add(Record("", post) for post in posts)
    user = account_named(DEMO_USER)
    user.set_password(PASSWORD)
    user.save()
    building.build_here()
