"""The OpenAPI description is true, and its page shows all of it."""

import json

import hypothesis
import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from folkweb.api.root import api as root
from folkweb.bookmarks.models import OwnTag
from tests.factories import addresses, bookmark, select, texts

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]

description = schemathesis.openapi.from_dict(json.loads(json.dumps(root.get_openapi_schema())))
description.app = WSGIHandler()


@pytest.fixture
def ids(ann, bob):
    """Of a bookmark and a tag of Ann's. The test's connection is kept open between requests."""
    bookmark(bob, "https://example.org/", "a b", ".c", public=True)
    bookmark(ann, "https://example.org/old", archived=True)
    own = bookmark(ann, "https://example.org/own", "a b", public=True)
    for signal in request_started, request_finished:
        signal.disconnect(close_old_connections)
    yield {"bookmarks": own.id, "tags": OwnTag.objects.get(owner=ann).id}
    for signal in request_started, request_finished:
        signal.connect(close_old_connections)


@description.parametrize()
@hypothesis.seed(1)
@hypothesis.settings(max_examples=25)
def test_generated_requests_get_described_replies(case, api, ids):
    """Each is sent as generated and, to get past the first checks, with an id and a URL that will do."""

    def send():
        with transaction.atomic():
            case.call_and_validate(headers={"Authorization": f"Token {api.token}"}, checks=CHECKS)
            transaction.set_rollback(True)

    send()
    has_url = isinstance(case.body, dict) and "url" in case.body
    if has_url:
        case.body["url"] = "https://example.org/new"
    if case.path_parameters:
        case.path_parameters["id"] = ids[case.path.split("/")[2]]
    if has_url or case.path_parameters:
        send()


def test_the_page_shows_every_route_and_loads_only_our_files(client, db):
    page, paths = client.get("/api/docs"), client.get("/api/openapi.json").json()["paths"]
    shown = {tuple(text.split()[:2]) for text in texts(page, ".reference summary")}
    assert shown == {(method.upper(), path) for path in paths for method in paths[path]}
    assert {link[1:] for link in addresses(page, ".reference a")} <= {each.id for each in select(page, "h3")}
    files = [each.attributes.get("src") or each.attributes["href"] for each in select(page, "[src], link")]
    assert all(file.startswith("/") and not file.startswith("//") for file in files)
    [style] = select(page, "style")
    assert f"'nonce-{style.attributes['nonce']}'" in page["Content-Security-Policy"]
