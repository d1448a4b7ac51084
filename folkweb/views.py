from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from folkweb.database import fetch

# Clients read this version to learn which of linkding's routes they may call.
LINKDING_VERSION = "1.46.2"


@login_not_required
def health(request: HttpRequest) -> JsonResponse:
    try:
        fetch("SELECT 1 FROM django_migrations LIMIT 1")
    except DatabaseError:
        return JsonResponse({"version": LINKDING_VERSION, "status": "unhealthy"}, status=500)
    return JsonResponse({"version": LINKDING_VERSION, "status": "healthy"})
