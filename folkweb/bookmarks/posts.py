"""A bookmark as a plain record, on its way into or out of the site."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(slots=True)
class Post:
    """One line of the posts file. Times carry a zone; None means that the source didn't say."""

    url: str
    tags: list[str] = field(default_factory=list)
    user: str = ""
    title: str = ""
    description: str = ""
    notes: str = ""
    time: datetime | None = None
    modified: datetime | None = None
    public: bool | None = None
    unread: bool = False
    archived: bool = False
