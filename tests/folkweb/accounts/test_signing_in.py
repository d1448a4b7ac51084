import io
from datetime import timedelta
from ipaddress import ip_network

import pytest
from axes.models import AccessAttempt
from django.contrib.auth import get_user
from django.core.management import CommandError, call_command
from django.db.models import F
from django.test import Client

from folkweb.accounts import joining, passwords, services
from folkweb.accounts.models import ResetLink, User
from tests.browsing import PASSWORD
from tests.factories import texts

RIGHT = "ann's password"
NEW = {"password1": PASSWORD, "password2": PASSWORD}


def sign_in(password, name="ann", path="/accounts/login/", **meta):
    return Client().post(path, {"username": name, "password": password}, **meta)


def lock_out(**options):
    assert [sign_in("wrong", **options).status_code for _ in range(5)] == [200] * 4 + [429]


def wait(minutes):
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=minutes))


@pytest.mark.parametrize("path", ["/accounts/login/", "/admin/login/"])
def test_five_wrong_passwords_lock_both_forms_for_ten_minutes(ann, path):
    lock_out(path=path)
    wait(6)
    refusal = sign_in(RIGHT)
    assert (refusal.status_code, refusal["Retry-After"]) == (429, "600")
    assert texts(refusal, "h1") == ["Too many wrong passwords"]
    assert sign_in(RIGHT, path="/admin/login/").status_code == 429
    wait(5)
    assert sign_in(RIGHT).status_code == 302


def test_a_lock_out_spares_other_names_and_addresses(ann):
    User.objects.create_user("cy", password=PASSWORD)
    lock_out()
    assert sign_in(PASSWORD, "cy").status_code == 302
    assert sign_in(RIGHT, REMOTE_ADDR="127.0.0.2").status_code == 302
    assert sign_in(RIGHT, HTTP_USER_AGENT="Another", HTTP_X_FORWARDED_FOR="127.0.0.2").status_code == 429


def test_behind_a_listed_proxy_only_the_address_that_it_adds_counts(ann, settings):
    settings.PROXIES = [ip_network("127.0.0.1")]
    lock_out(HTTP_X_FORWARDED_FOR="127.0.0.2")
    assert sign_in(RIGHT, HTTP_X_FORWARDED_FOR="127.0.0.3, 127.0.0.2").status_code == 429
    assert sign_in(RIGHT, HTTP_X_FORWARDED_FOR="127.0.0.3").status_code == 302
    assert sign_in(RIGHT, HTTP_X_FORWARDED_FOR="unknown").status_code == 302


def test_a_failure_records_no_password_and_no_link(as_ann):
    sign_in("secret-1", path="/accounts/login/?next=/bookmarks/new?url=secret-2")
    as_ann.post(
        "/settings/password", {"password": "secret-3", "password1": "secret-4", "password2": "secret-5"}
    )
    assert AccessAttempt.objects.get().failures_since_start == 2
    assert "secret" not in str(AccessAttempt.objects.values().get())


def test_a_reset_link_works_once_and_ends_sessions_and_the_lock_out(ann, as_ann, client):
    replaced, link = (f"/accounts/reset/{passwords.issue_reset_link(ann)}/" for _ in range(2))
    lock_out()
    assert client.get(replaced).status_code == 404
    assert "too short" in client.post(link, {"password1": "short", "password2": "short"}).text
    assert client.post(link, NEW).url == "/bookmarks"
    assert get_user(client) == ann
    assert client.post(link, NEW).status_code == 404
    assert as_ann.get("/settings").status_code == 302
    assert sign_in(PASSWORD).status_code == 302


@pytest.mark.parametrize(
    "spoil",
    [
        lambda user: ResetLink.objects.update(expires=F("expires") - timedelta(days=7)),
        lambda user: services.set_active(user, False),
        lambda user: passwords.set_password(user, "something else"),
    ],
)
def test_a_stale_reset_link_does_nothing(ann, client, spoil):
    link = f"/accounts/reset/{passwords.issue_reset_link(ann)}/"
    spoil(ann)
    assert client.post(link, NEW).status_code == 404


def test_an_invitation_is_no_reset_link(ann, client):
    assert client.get(f"/accounts/reset/{joining.invite()}/").status_code == 404
    assert client.get(f"/accounts/join/{passwords.issue_reset_link(ann)}/").status_code == 404


def test_the_command_prints_a_link_that_claims_an_imported_account(bob, client, settings):
    settings.PUBLIC_URL = "http://testserver"
    call_command("reset_link", "bob", stdout=(output := io.StringIO()))
    assert output.getvalue().startswith("http://testserver/accounts/reset/")
    client.post(output.getvalue().strip(), NEW)
    assert get_user(client) == bob
    with pytest.raises(CommandError, match="no account named 'nobody'"):
        call_command("reset_link", "nobody")
