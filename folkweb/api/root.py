"""The API's routers, put together. A route is for members unless it sets `auth=None`."""

import hierarchy.api
from folkweb import __version__
from folkweb.api import absent, bookmarks, profile, tagging, tags
from folkweb.api.authentication import Token
from folkweb.api.gateway import Gateway
from folkweb.api.reference import Reference
from folkweb.api.wire import Renderer, RequestParser

api = Gateway(
    title="Folkweb",
    version=__version__,
    urls_namespace="api",
    auth=Token(),
    parser=RequestParser(),
    renderer=Renderer(),
    docs=Reference(),
    docs_url="/docs/",
)
for module in bookmarks, tags, profile, tagging:
    api.add_router("", module.router)
api.add_router("", hierarchy.api.open_router, auth=None, tags=["Topics and ranks"])
api.add_router("", hierarchy.api.router, tags=["Topics and ranks"])
api.add_router("", absent.router)
