from django.http import JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from folkweb.accounts.access import MemberRequest
from recommender import services


@require_safe
@never_cache
def suggest(request: MemberRequest) -> JsonResponse:
    page = {name: request.GET.get(name, "") for name in ("url", "title", "description")}
    found = services.suggest(request.user, **page, tags=request.GET.getlist("tag"))
    return JsonResponse({"suggestions": [each._asdict() for each in found]})
