"""What clients send to linkding's routes."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
)
from pydantic_core import PydanticUseDefault

from folkweb.bookmarks.links import MAX_URL_LENGTH
from folkweb.bookmarks.paging import Sort
from folkweb.bookmarks.text import MAX_TAG_LENGTH, MAX_TAGS

# The Pinkt app steps through lists by 10,000, and would skip what a smaller page left out.
MAX_PAGE, MAX_VISITOR_PAGE = 20_000, 1000


def _without_nulls(text: str) -> str:
    if "\0" in text:
        raise ValueError("Null characters are not allowed")
    return text


def _in_utc(time: datetime) -> datetime:
    try:
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except OverflowError as error:
        raise ValueError("The date is out of range") from error


Text = Annotated[str, AfterValidator(_without_nulls)]
Time = Annotated[datetime, AfterValidator(_in_utc)]
Url = Annotated[str, Field(min_length=1, max_length=MAX_URL_LENGTH, examples=["https://example.org/"])]
Switch = Literal["yes", "no", "off"]


class Body(BaseModel):
    """Fields are named as the services name them; an alias is linkding's name."""

    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True)


class BookmarkChange(Body):
    url: Url = Field(default_factory=str)
    title: Text = ""
    description: Text = ""
    notes: Text = Field("", description="Always private.")
    tags: list[Text] = Field([], alias="tag_names", max_length=MAX_TAGS, description="Commas separate too.")
    archived: bool = Field(False, alias="is_archived")
    unread: bool = False
    public: bool = Field(False, alias="shared", description="Public: anyone who may browse can see it.")
    created: Time = Field(default_factory=lambda: datetime.now(UTC), alias="date_added")


class WholeBookmark(BookmarkChange):
    url: Url


class NewBookmark(WholeBookmark):
    modified: Time = Field(default_factory=lambda: datetime.now(UTC), alias="date_modified")


class NewTag(Body):
    name: Text = Field(min_length=1, max_length=MAX_TAG_LENGTH)


class Stretch(BaseModel):
    limit: int = Field(100, ge=1, description=f"At most {MAX_PAGE:,}; {MAX_VISITOR_PAGE:,} without a token.")
    offset: int = Field(0, ge=0)

    @field_validator("*", mode="wrap")
    @classmethod
    def _or_default(cls, value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        """As in linkding, a value that makes no sense is ignored. Apps send empty ones."""
        try:
            return validate(value)
        except ValidationError as error:
            raise PydanticUseDefault from error

    @field_validator("offset")
    @classmethod
    def _countable(cls, offset: int) -> int:
        return min(offset, 1 << 31)


class Search(Stretch):
    q: str = Field("", description='Words, "phrases", #tag, site:, !unread, !untagged; - before any negates.')
    sort: Sort = "added_desc"
    unread: Switch = "off"
    shared: Switch = "off"
    added_since: Time | None = Field(None, description="Only those added later.")
    modified_since: Time | None = Field(None, description="Only those modified later.")
