import pytest
from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext

from folkweb.accounts.models import Site, User
from folkweb.accounts.services import accounts_for
from folkweb.bookmarks.models import Tally
from folkweb.bookmarks.tags import public_tag
from folkweb.preferences import visibility
from tests.factories import addresses, bookmark, select, texts

PEOPLE, SITE = "/operations/people/", "/operations/site/"


def act(client, user, action):
    return client.post(f"{PEOPLE}{user.pk}/", {"action": action}, follow=True)


def submit(client, page, selector):
    return client.post(select(page, selector)[0].attributes["action"], follow=True)


@pytest.fixture
def _ann_has_five_public(ann):
    for number in range(5):
        bookmark(ann, f"https://example.org/{number}", "pills", public=True)


@pytest.mark.parametrize(
    "path", [PEOPLE, SITE, f"{PEOPLE}1/", "/operations/invitations/1/revoke", "/operations/changes/1/retry"]
)
def test_operations_are_for_admins(client, as_ann, path):
    assert as_ann.get(path).status_code == as_ann.post(path, {"action": "promote"}).status_code == 403
    assert client.post(path).url.startswith("/accounts/login/")


def test_each_tab_opens(as_admin):
    tabs = addresses(as_admin.get(PEOPLE), ".tabs a")
    assert {"/operations/", PEOPLE, SITE} <= set(tabs)
    assert all(addresses(as_admin.get(tab), ".tabs [aria-current]") == [tab] for tab in tabs)


def test_people_are_searched_and_paged_in_a_fixed_number_of_queries(as_admin, django_assert_num_queries):
    accounts_for(["Åsa"])
    with CaptureQueriesContext(connection) as few:
        as_admin.get(PEOPLE, {"q": "åsa"})
    accounts_for([f"åsa-{number}" for number in range(40)])
    with django_assert_num_queries(len(few)):
        page = as_admin.get(PEOPLE, {"q": "åSA"})
    assert texts(page, ".people a")[:2] == ["Åsa", "åsa-39"]
    assert len(texts(as_admin.get(addresses(page, "[rel=next]")[0]), ".people a")) == 11
    assert texts(as_admin.get(PEOPLE, {"group": "admins", "page": "x"}), ".people a") == ["root"]
    assert texts(as_admin.get(PEOPLE, {"q": "%\0", "group": "x"}), ".empty h2") == ["Nobody matches"]


def test_an_invitation_is_shown_once_and_can_be_revoked(as_admin, client):
    [link] = texts(as_admin.post(PEOPLE, {"note": "For Cy"}), ".secret code")
    assert client.get(link).status_code == 200
    page = as_admin.get(PEOPLE)
    assert "For Cy" in page.text
    assert link.split("/")[-2] not in page.text
    submit(as_admin, page, ".invitations form")
    assert client.get(link).status_code == 404


def test_a_reset_link_can_be_revoked(as_admin, bob, client):
    [link] = texts(act(as_admin, bob, "reset"), ".secret code")
    assert client.get(link).status_code == 200
    act(as_admin, bob, "revoke-reset")
    assert client.get(link).status_code == 404


def test_links_use_the_public_url(as_admin, bob, settings):
    settings.PUBLIC_URL = "https://localhost:8443"
    for page in as_admin.post(PEOPLE), act(as_admin, bob, "reset"):
        assert texts(page, ".secret code")[0].startswith("https://localhost:8443/accounts/")


@pytest.mark.usefixtures("_ann_has_five_public")
def test_excluding_and_readmitting_apply_at_once(as_admin, ann, as_ann, client):
    bookmark(ann, "https://example.org/private", "pills")
    act(as_admin, ann, "exclude")
    assert "pills" not in client.get("/explore").text
    assert client.get("/person?name=ann").status_code == 404
    assert "pills" in as_ann.get("/bookmarks").text
    assert "5 public bookmarks" in act(as_admin, ann, "readmit").text
    assert public_tag("pills").count == 5


@pytest.mark.usefixtures("_ann_has_five_public")
def test_a_worker_finishes_an_exclusion_that_was_cut_short(ann, second_batch_fails, worker):
    with second_batch_fails("save"):
        visibility.set_excluded(ann, True)
    assert Tally.load().listed == 3
    worker()
    assert Tally.load().listed == 0


@pytest.mark.usefixtures("_ann_has_five_public")
def test_an_exclusion_that_failed_says_why_and_can_be_tried_again(as_admin, ann, second_batch_fails, worker):
    with second_batch_fails("save", OSError("The disk is full")):
        assert "The disk is full" in act(as_admin, ann, "exclude").text
    submit(as_admin, as_admin.get(PEOPLE), "form.notice")
    worker()
    assert Tally.load().listed == 0
    assert not select(as_admin.get(PEOPLE), ".notice")


def test_making_and_unmaking_admins(as_admin, ann, as_ann):
    act(as_admin, ann, "promote")
    assert as_ann.get(PEOPLE).status_code == as_ann.get("/admin/").status_code == 200
    assert act(as_admin, User.objects.get(username="root"), "demote").status_code == 200
    assert as_admin.get(PEOPLE).status_code == 403
    for action in "demote", "deactivate":
        assert "needs an admin" in act(as_ann, ann, action).text
    assert act(as_ann, ann, "nonsense").status_code == 400


def test_a_deactivated_account_is_signed_out_and_kept_out(as_admin, ann, as_ann):
    credentials = {"username": "ann", "password": "ann's password"}
    act(as_admin, ann, "deactivate")
    assert as_ann.get("/settings").status_code == 302
    assert as_ann.post("/accounts/login/", credentials).status_code == 200
    assert not select(act(as_admin, ann, "reset"), ".secret")
    act(as_admin, ann, "reactivate")
    assert as_ann.post("/accounts/login/", credentials).status_code == 302


@pytest.mark.parametrize(
    ("choice", "on_loopback", "on_a_network"), [("", 200, 302), ("True", 200, 200), ("False", 302, 302)]
)
def test_who_may_browse(as_admin, client, settings, choice, on_loopback, on_a_network):
    page = as_admin.post(SITE, {"visitors": choice, "sign_up_open": "on"}, follow=True)
    assert [option.attributes["value"] or "" for option in select(page, "option[selected]")] == [choice]
    assert client.get("/accounts/join/").status_code == 200
    assert client.get("/explore").status_code == on_loopback
    settings.LOOPBACK_ONLY = False
    assert client.get("/explore").status_code == on_a_network


def test_intranet_hosts_are_spelled_as_requests_spell_them(as_admin):
    page = as_admin.post(
        SITE, {"intranet_hosts": "LocalHost\r\n[::1], bücher.localhost localhost"}, follow=True
    )
    assert Site.load().intranet_hosts == ["localhost", "::1", "xn--bcher-kva.localhost"]
    assert select(page, "textarea")[0].text().split() == Site.load().intranet_hosts
    for wrong in "http://localhost/", "localhost:80", "*.localhost":
        assert "is not a host" in as_admin.post(SITE, {"intranet_hosts": wrong}).text
    as_admin.post(SITE, {"intranet_hosts": ""})
    assert Site.load().intranet_hosts == []


def test_djangos_admin_only_looks_accounts_up(as_admin, ann, as_ann):
    assert list(admin.site._registry) == [User]
    assert as_ann.get("/admin/").status_code == 302
    assert f"{PEOPLE}{ann.pk}/" in addresses(as_admin.get("/admin/accounts/user/?q=ann"), "#result_list a")
    assert ann.password not in as_admin.get(f"/admin/accounts/user/{ann.pk}/change/").text
    for path in "add", f"{ann.pk}/change", f"{ann.pk}/delete":
        assert as_admin.post(f"/admin/accounts/user/{path}/", {"post": "yes"}).status_code == 403
    assert as_admin.get("/admin/password_change/").url == "/settings/password"
