"""Adding and dropping one's tags apart from any bookmark."""

from django.core.exceptions import ValidationError
from django.utils import timezone

from folkweb.accounts.models import User
from folkweb.bookmarks import counters, retagging, store
from folkweb.bookmarks.models import OwnTag
from folkweb.bookmarks.posting import check_tags
from folkweb.bookmarks.text import tag_key


def add_tag(owner: User, name: str) -> OwnTag:
    """The owner's tag of this name, which is made if need be."""
    if not (names := check_tags([name])):
        raise ValidationError({"tags": "A tag needs a name."})
    with store.writing():
        [tag_id] = counters.ensure_tags([tag_key(name)]).values()
        new = {"name": names[0], "created": timezone.now()}
        return OwnTag.objects.get_or_create(owner=owner, tag_id=tag_id, defaults=new)[0]


def drop_tag(tag: OwnTag) -> None:
    """Take the tag off its owner's bookmarks, if it is on any, and forget it."""
    retagging.remove(tag.owner, [tag.name])
    with store.writing():
        counters.forget_unused([(tag.owner_id, tag.tag_id)])
