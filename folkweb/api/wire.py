"""Requests are JSON or forms, and replies are JSON."""

from io import BytesIO
from typing import Any

import orjson
from django.http import HttpRequest, QueryDict
from django.http.multipartparser import MultiPartParser
from django.utils.datastructures import MultiValueDict
from ninja.errors import HttpError
from ninja.parser import Parser
from ninja.renderers import BaseRenderer

JSON, FORM, MULTIPART = "application/json", "application/x-www-form-urlencoded", "multipart/form-data"


class RequestParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        """Django reads forms only on POST, and the Linkdy app sends them with PUT and PATCH too."""
        if request.content_type == JSON:
            return orjson.loads(request.body)
        if request.content_type == FORM:
            form: MultiValueDict[str, str] = QueryDict(request.body)
        elif request.content_type == MULTIPART:
            form, _ = MultiPartParser(request.META, BytesIO(request.body), []).parse()
        else:
            raise HttpError(415, f'Unsupported media type "{request.content_type}" in request.')
        return super().parse_querydict(form, ["tag_names"], request)

    def parse_querydict(
        self, data: MultiValueDict[str, str], list_fields: list[str], request: HttpRequest
    ) -> dict[str, Any]:
        """Null characters are dropped from a query, as PostgreSQL takes none."""
        clean = {name: [value.replace("\0", "") for value in values] for name, values in data.lists()}
        return super().parse_querydict(MultiValueDict(clean), list_fields, request)


class Renderer(BaseRenderer):
    media_type = JSON

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return orjson.dumps(data)
