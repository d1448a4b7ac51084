import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.test import Client

from folkweb.accounts.tokens import create_token
from folkweb.api import bookmarks, rates
from folkweb.bookmarks.fetching import PageInfo


class Program(Client):
    """A client that sends a token and JSON, and has no CSRF token."""

    def __init__(self, user):
        self.token = create_token(user=user, name="test")
        super().__init__(enforce_csrf_checks=True, headers={"Authorization": f"Token {self.token}"})

    def send(self, method, path, body=None):
        return getattr(self, method.lower())(path, body, content_type="application/json")

    def save(self, url, **fields):
        response = self.send("POST", "/api/bookmarks/?disable_scraping", {"url": url, **fields})
        assert response.status_code == 201, response.text
        return response.json()

    def results(self, path="/api/bookmarks/", **query):
        response = self.get(path, query)
        assert response.status_code == 200, response.text
        return response.json()["results"]

    def titles(self, path="/api/bookmarks/", **query):
        return [each["title"] for each in self.results(path, **query)]


@pytest.fixture
def api(ann):
    return Program(ann)


@pytest.fixture
def bobs_api(bob):
    return Program(bob)


@pytest.fixture(autouse=True)
def _fresh_rates():
    rates.counts.clear()
    yield
    rates.counts.clear()


@pytest.fixture(autouse=True)
def fetched(monkeypatch):
    """The URLs that the API asked for. None of them is fetched."""
    urls = []
    monkeypatch.setattr(bookmarks, "fetch_page", lambda url: urls.append(url) or PageInfo("Fetched", "About"))
    return urls


class Page(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'<title>A page</title><meta name="description" content="About it">')

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mock_page():
    """The URL of a page on loopback."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Page) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
