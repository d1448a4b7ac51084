import io

import pytest
from django.contrib.sessions.models import Session
from django.core.management import call_command

from folkweb.accounts.models import ApiToken
from folkweb.accounts.services import set_active
from folkweb.accounts.tokens import create_token, user_for_token
from folkweb.bookmarks.models import Bookmark
from folkweb.bookmarks.tags import public_tag
from tests.browsing import PASSWORD
from tests.conftest import client_of
from tests.factories import bookmark, texts

NEW = {"password1": PASSWORD, "password2": PASSWORD}


@pytest.mark.parametrize("path", ["/settings", "/settings/password", "/settings/tokens", "/settings/delete"])
def test_settings_are_for_members(client, as_ann, as_bob, path):
    assert client.get(path).url.startswith("/accounts/login/")
    assert as_ann.get(path).status_code == as_bob.get(path).status_code == 200


def test_the_default_privacy_leaves_saved_bookmarks_alone(ann, as_ann):
    bookmark(ann, "https://example.org/")
    as_ann.post("/settings", {"posts_publicly": "on", "hides_dot_tags": "on"})
    ann.refresh_from_db()
    assert ann.posts_publicly
    assert not Bookmark.objects.get().public


def test_the_dot_tag_switch_applies_at_once(ann, bob, as_ann, client):
    shown = bookmark(ann, "https://example.org/1", ".net", "code", public=True, archived=True)
    bookmark(ann, "https://example.org/2", ".net")
    bookmark(bob, "https://example.org/3", ".net", public=True)
    as_ann.post("/settings", {})
    assert public_tag(".net").count == 1
    assert Bookmark.objects.get(pk=shown.pk).modified == shown.modified
    assert texts(as_ann.post("/settings", {"hides_dot_tags": "on"}, follow=True), ".notice")
    assert public_tag(".net") is None
    assert ".net" not in client.get("/explore").text


def test_a_switch_that_failed_says_so_and_can_be_tried_again(ann, as_ann, second_batch_fails):
    for number in range(5):
        bookmark(ann, f"https://example.org/{number}", ".net", public=True)
    with second_batch_fails("save", OSError("The disk is full")):
        assert "Save to try again" in as_ann.post("/settings", {}, follow=True).text
    assert texts(as_ann.post("/settings", {}, follow=True), ".notice") == ["Your settings are saved."]
    assert public_tag(".net").count == 5


def test_changing_the_password_signs_other_browsers_out(ann, as_ann):
    other = client_of(ann)
    assert "not your password" in as_ann.post("/settings/password", {"password": "wrong", **NEW}).text
    assert (
        "is changed"
        in as_ann.post("/settings/password", {"password": "ann's password", **NEW}, follow=True).text
    )
    assert other.get("/settings").status_code == 302
    assert other.post("/accounts/login/", {"username": "ann", "password": PASSWORD}).status_code == 302


@pytest.mark.parametrize("path", ["/settings/password", "/settings/delete"])
def test_an_open_session_cannot_guess_the_password(ann, as_ann, path):
    for guess in [*"12345", "ann's password"]:
        reply = as_ann.post(path, {"password": guess, **NEW})
    assert reply.status_code == 429
    ann.refresh_from_db()
    assert ann.check_password("ann's password")


def test_a_token_is_shown_once_and_kept_nowhere(ann, as_ann, django_assert_num_queries):
    assert texts(as_ann.get("/settings/tokens"), ".empty h2") == ["No tokens yet"]
    reply = as_ann.post("/settings/tokens", {"name": "Phone"})
    [token] = texts(reply, ".secret code")
    with django_assert_num_queries(1):
        assert user_for_token(token) == ann
    assert "no-store" in reply["Cache-Control"]
    assert set(reply.cookies) <= {"csrftoken"}
    later = as_ann.get("/settings/tokens").text
    assert "Phone" in later
    assert token not in f"{later} {ApiToken.objects.values().get()} {Session.objects.get().get_decoded()}"


def test_only_its_owner_revokes_a_token(ann, as_ann, as_bob):
    token = create_token(user=ann, name="Phone")
    revoke = f"/settings/tokens/{ApiToken.objects.get().pk}/revoke"
    assert not texts(as_bob.get("/settings/tokens"), ".rows li")
    assert (as_bob.post(revoke).status_code, as_ann.get(revoke).status_code) == (404, 405)
    assert user_for_token(token) == ann
    as_ann.post(revoke)
    assert user_for_token(token) is None


def test_the_command_prints_a_token_that_works_while_the_account_does(ann):
    call_command("create_token", "ann", stdout=(output := io.StringIO()))
    [token] = output.getvalue().splitlines()
    assert user_for_token(token) == ann
    assert user_for_token("") is user_for_token(ApiToken.digest_of(token)) is None
    set_active(ann, False)
    assert user_for_token(token) is None
