import os
from uuid import uuid4

import hypothesis
import psycopg
import pytest
from django.test import Client, override_settings
from playwright.sync_api import sync_playwright

from folkweb.accounts.models import User
from folkweb.jobs import running
from tests import servers

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _quick_settings(settings, monkeypatch):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    # A heartbeat has its own connection, which can't see into a test's transaction.
    monkeypatch.setattr(running, "BEAT_SECONDS", 3600)


@pytest.fixture
def ann(db):
    return User.objects.create_user("ann", password="ann's password")


@pytest.fixture
def bob(db):
    return User.objects.create_user("bob")


def client_of(user):
    client = Client()
    with override_settings(AXES_ENABLED=False):  # It has no request to look at here.
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def as_ann(ann):
    return client_of(ann)


@pytest.fixture
def as_bob(bob):
    return client_of(bob)


@pytest.fixture
def as_admin(db):
    return client_of(User.objects.create_superuser("root"))


@pytest.fixture
def installation(tmp_path):
    """An empty site outside this process, on the same kind of database as the suite."""
    if server := os.environ.get("DATABASE_URL"):
        name = f"site_{uuid4().hex}"
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return servers.Installation(tmp_path, DATABASE_URL=f"{server.rpartition('/')[0]}/{name}")
    return servers.Installation(tmp_path)


@pytest.fixture
def page():
    """A tab in Chromium. A script error or a breach of the security policy fails the test."""
    chromium = servers.program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        tab, faults = browser.new_page(), []
        tab.set_default_timeout(60_000)
        tab.on("pageerror", faults.append)
        tab.on("console", lambda note: "Content Security Policy" in note.text and faults.append(note.text))
        yield tab
        browser.close()
    assert not faults
