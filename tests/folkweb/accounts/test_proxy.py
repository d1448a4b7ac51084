from ipaddress import ip_network

import pytest
from django.contrib.auth import get_user
from django.test import Client

from folkweb.accounts.models import User
from folkweb.accounts.services import invite_first_admin, set_active
from tests.browsing import PASSWORD


@pytest.fixture
def _by_header(db, settings):
    settings.USER_HEADER = "Remote-User"
    backend = "folkweb.accounts.proxy.HeaderBackend"
    settings.AUTHENTICATION_BACKENDS = [*settings.AUTHENTICATION_BACKENDS, backend]


def visit(name, client=None, **meta):
    """The name that the site signs in."""
    client = client or Client()
    assert client.get("/settings", HTTP_REMOTE_USER=name, **meta).status_code in {200, 302}
    return get_user(client).get_username()


def test_the_header_means_nothing_by_default(ann):
    assert visit("ann") == ""


@pytest.mark.usefixtures("_by_header")
class TestWithTheHeaderOn:
    def test_the_session_follows_the_header(self, ann, client):
        assert visit("ann", client) == "ann"
        assert visit("zoë".encode().decode("latin-1"), client) == "zoë"
        assert not User.objects.get(username="zoë").has_usable_password()
        assert visit("", client) == ""

    def test_only_the_proxy_is_believed(self, settings):
        settings.PROXIES = [ip_network("127.0.0.2")]
        assert visit("cy", HTTP_X_FORWARDED_FOR="127.0.0.2") == ""
        assert visit("cy", REMOTE_ADDR="127.0.0.2") == "cy"

    @pytest.mark.parametrize("name", ["x" * 151, "a\0", "\xff", " "])
    def test_a_bad_name_makes_no_account(self, name):
        assert visit(name) == ""
        assert not User.objects.exists()

    def test_a_deactivated_account_stays_out_and_locks_nobody_else_out(self, ann):
        set_active(ann, False)
        assert {visit("ann") for _ in range(7)} == {""}
        assert visit("cy") == "cy"

    def test_the_first_admin_takes_the_account_that_the_proxy_made(self):
        client = Client(headers={"Remote-User": "cy"})
        fields = {"username": "cy", "password1": PASSWORD, "password2": PASSWORD}
        client.post(f"/accounts/join/{invite_first_admin()}/", fields)
        assert client.get("/operations/people/").status_code == 200


def test_the_settings_behind_an_https_proxy(installation):
    installation.environment |= {
        "FOLKWEB_URL": "https://localhost:8443",
        "FOLKWEB_USER_HEADER": "Remote-User",
    }
    assert "no issues" in installation.run("check", "--deploy", "--fail-level", "WARNING").stdout
    replies = installation.python(
        """
from django.test import Client
from folkweb.command import migrate
migrate()
client = Client(headers={"Host": "localhost", "Remote-User": "cy"})
page = client.get("/settings", headers={"X-Forwarded-Proto": "https"})
print(page.status_code, page.cookies["sessionid"]["secure"], "Strict-Transport-Security" in page)
print(client.get("/settings").url, client.get("/health").status_code)
"""
    )
    assert replies.split() == ["200", "True", "True", "https://localhost:8443/settings", "200"]


@pytest.mark.parametrize("variable", ["FOLKWEB_USER_HEADER", "FOLKWEB_PROXIES"])
def test_a_wrong_setting_is_named_in_one_line(installation, variable):
    installation.environment[variable] = "HTTP_REMOTE_USER"
    [line] = installation.run("check", check=False).stderr.splitlines()
    assert variable in line
