"""What any release stored opens whole in this one."""

import json
import tarfile
from pathlib import Path

import pytest

from benchmarks.installation import sign_in
from tests.servers import Installation, eventually
from tests.upgrade.reading import PASSWORD, contents

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))


@pytest.mark.parametrize("form", ["data.tar.xz", "backup.zip"])
@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_stored_site_opens_whole(installation, release, form):
    expected = json.loads((release / "expected.json").read_text())
    if form == "backup.zip":
        installation.run("restore", release / form)
    else:
        with tarfile.open(release / form) as archive:
            archive.extractall(installation.folder, filter="data")
        installation = Installation(installation.folder, DATABASE_URL="")
        installation.run("export_hierarchy")
    assert contents(installation) == expected["contents"]
    undo = "from folkweb.bookmarks import changes; print(changes.revert(Undo.objects.get()))"
    assert installation.python(undo) == "1"

    with installation.serving() as site:

        def api(path):
            return site.get(f"/api/{path}", headers={"Authorization": f"Token {expected['token']}"}).json()

        assert all(leaf["links"] for leaf in site.topics()[0]["descriptors"][0]["leaves"])
        assert [each["notes"] for each in api("bookmarks/?q=creme %23.dot")["results"]] == ["A note"]
        assert [tag["name"] for tag in api("tags/complete/?q=.d")["results"]] == [".dot"]
        assert len(api("suggest/?url=https://s0.example.org/new")["suggestions"]) == 5
        session = sign_in(site.url, "/accounts/login/", "fan-of-s0-0", PASSWORD)
        assert "Deleted" in session.get(f"{site.url}/bookmarks").text
        eventually(lambda: api("bookmarks/?q=site:waiting.example")["count"] == 1)
