"""linkding's profile, which tells a client what to offer."""

from dataclasses import dataclass, field

from ninja import Router

from folkweb.accounts.access import MemberRequest
from folkweb.accounts.models import Site
from folkweb.views import LINKDING_VERSION

router = Router(tags=["Profile"])


@dataclass
class Profile:
    enable_public_sharing: bool
    enable_sharing: bool = True
    enable_favicons: bool = False
    display_url: bool = False
    permanent_notes: bool = False
    theme: str = "auto"
    bookmark_date_display: str = "relative"
    bookmark_link_target: str = "_self"
    web_archive_integration: str = "disabled"
    tag_search: str = "lax"
    search_preferences: dict[str, str] = field(default_factory=dict)
    version: str = LINKDING_VERSION


@router.get("/user/profile/", response=Profile, summary="Read your profile")
def read_profile(request: MemberRequest) -> Profile:
    """`enable_public_sharing` says whether visitors can see what you share. The rest is fixed."""
    return Profile(enable_public_sharing=Site.load().open_to_visitors)
