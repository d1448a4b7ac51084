from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError

from folkweb import __version__
from folkweb.accounts.access import may_browse
from hierarchy.export import as_json
from hierarchy.outline import site_outline

api = NinjaAPI(title="Folkweb", version=__version__, docs_url=None, urls_namespace="api")


@api.get("/hierarchy/")
def site_tree(request: HttpRequest) -> HttpResponse:
    """The site's tree, with each leaf's ranked people and links."""
    if not may_browse(request):
        raise AuthenticationError
    return HttpResponse(as_json(site_outline()), content_type="application/json")
