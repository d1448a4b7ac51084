"""linkding's routes for tags. An id is that of one person's tag, so it says nothing of anyone else's."""

from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from ninja import Query, Router

from folkweb.accounts.access import MemberRequest
from folkweb.api import outputs, tagnames
from folkweb.api.inputs import NewTag, Stretch
from folkweb.api.outputs import Page, Tag
from folkweb.bookmarks import vocabulary
from folkweb.bookmarks.models import OwnTag

router = Router(tags=["Tags"])


@router.get("/tags/", response=Page[Tag], summary="List your tags")
def own_tags(request: MemberRequest, stretch: Query[Stretch]) -> Page[Tag]:
    """Oldest first."""
    rows = OwnTag.objects.filter(owner=request.user).order_by("id").values_list("id", "name", "created")

    def read(limit: int, offset: int) -> tuple[int, list[Tag]]:
        return rows.count(), [outputs.tag(*row) for row in rows[offset : offset + limit]]

    return outputs.page(request, stretch, read)


@router.post("/tags/", response={201: Tag}, summary="Add a tag")
def add_tag(request: MemberRequest, body: NewTag) -> Tag:
    """A name that you have already gives that tag."""
    name = tagnames.originals(request.user, [body.name]).get(body.name, body.name)
    try:
        tag = vocabulary.add_tag(request.user, name)
    except ValidationError as error:
        raise ValidationError({"name": error.messages}) from error
    return outputs.tag(tag.id, tag.name, tag.created)


@router.get("/tags/{id:id}/", response=Tag, summary="Read a tag")
def read_tag(request: MemberRequest, id: int) -> Tag:
    tag = get_object_or_404(OwnTag, owner=request.user, pk=id)
    return outputs.tag(tag.id, tag.name, tag.created)


@router.delete("/tags/{id:id}/", response={204: None}, summary="Delete a tag")
def delete_tag(request: MemberRequest, id: int) -> None:
    """Its bookmarks stay."""
    vocabulary.drop_tag(get_object_or_404(OwnTag, owner=request.user, pk=id))
