"""Real processes meet real failures. Nothing acknowledged is lost or doubled, and the work gets done."""

import os
import signal
import subprocess
from contextlib import ExitStack, suppress
from functools import partial

import psutil
import pytest

from benchmarks.pages import post
from tests import servers
from tests.factories import community, posts_file
from tests.servers import Installation, eventually, query

UPLOADED = 16_000


def fill(site):
    site.run("import_bookmarks", posts_file(site.folder / "posts", community(3000, subjects=20)))
    site.python("SuggestionSettings(pk=1, budget=2).save()")
    return site


def upload(site, session):
    lines = (
        b'{"url": "https://uploaded.example/%d", "tags": ["t%d"]}\n' % (n, n % 99) for n in range(UPLOADED)
    )
    return session.post(f"{site.url}/import", files={"file": b"".join(lines)})


def urls(site, host):
    return sorted(url for (url,) in query(site, f"SELECT url FROM bookmarks_bookmark WHERE host = '{host}'"))


def newest_job(site, key):
    rows = query(
        site, f"SELECT state, attempts FROM jobs_job WHERE key LIKE '{key}' ORDER BY id DESC LIMIT 1"
    )
    return rows[0] if rows else (None, 0)


def idle(site):
    return not query(site, "SELECT id FROM jobs_job WHERE state IN ('queued', 'running')")


def skip_the_silence(site):
    """Spares the test the time for which a dead worker's job counts as alive."""
    query(site, "UPDATE jobs_job SET heartbeat = '2020-01-01 00:00:00' WHERE state IN ('queued', 'running')")


def kill_workers(site):
    for child in psutil.Process(site.process.pid).children():
        if "worker" in child.cmdline():
            child.kill()


def kill_everything(site):
    os.killpg(site.process.pid, signal.SIGKILL)


def recompute(site, session):
    session.post(f"{site.url}/operations/", {"method": "default", "topics": 20, "seed": 1})


def retrain(site, session):
    form = {"threshold": 2, "window": 1000, "interval": 7, "budget": 2, "rebuild": ""}
    session.post(f"{site.url}/operations/suggestions/", form)


def suggested(site, session):
    return session.get(f"{site.url}/api/suggest/?url=https://s1.example.org/new").json()["suggestions"]


@pytest.mark.parametrize("kill", [kill_workers, kill_everything])
def test_killed_jobs_finish(installation, kill):
    posted = []
    with ExitStack() as running:
        site = running.enter_context(fill(installation).serving())
        session = site.member("ann")
        query(site, "UPDATE accounts_user SET is_superuser = true WHERE username = 'ann'")
        eventually(
            lambda: site.topics() and newest_job(site, "suggestions:model")[0] == "done" and idle(site)
        )
        for key, start in ("tree", recompute), ("suggestions:model", retrain), ("import:%", upload):
            posted.append(post(site, session, ["before"]))
            start(site, session)
            eventually(lambda key=key: newest_job(site, key)[0] == "running", pause=0.002)
            if start is upload:
                eventually(lambda: urls(site, "uploaded.example"), pause=0.005)
            kill(site)
            assert newest_job(site, key) == ("running", 1)
            if kill is kill_everything:
                running.enter_context(site.serving())
            assert (len(site.topics()), len(suggested(site, session))) == (20, 5)
            skip_the_silence(site)
            finished = f"SELECT id FROM jobs_job WHERE key LIKE '{key}' AND state = 'done' AND attempts > 1"
            eventually(partial(query, site, finished))
    assert query(site, "SELECT error FROM jobs_job WHERE state = 'failed'") == []
    assert len(set(urls(site, "uploaded.example"))) == len(urls(site, "uploaded.example")) == UPLOADED
    assert urls(site, "posted.example") == sorted(posted)


def test_damaged_files_are_outlived_and_made_again(installation):
    fill(installation).run("build_recommender")
    files = list((installation.folder / "data" / "recommender").glob("*.arrays"))
    for path in files:
        path.write_bytes(path.read_bytes()[:-999] + b"\xff" * 999)
    damaged = {path: path.read_bytes() for path in files}
    assert len(damaged) > 1
    with installation.serving("--web-only") as site:
        session = site.member("ann")
        assert len(suggested(site, session)) == 5
        posted = post(site, session, ["s1"])
    with installation.serving() as site:
        eventually(lambda: all(path.read_bytes() != content for path, content in damaged.items()))
        assert len(suggested(site, session)) == 5
    assert urls(site, "posted.example") == [posted]


def test_the_site_outlives_redis(installation):
    port = servers.free_port()
    installation.environment["REDIS_URL"] = f"redis://127.0.0.1:{port}/0"
    with fill(installation).serving() as site:
        with servers.redis(port):
            session, topics = site.member("ann"), eventually(site.topics)
        posted = post(site, session, [])
        assert "Waiting for a worker" in upload(site, session).text
        assert site.topics() == topics
        with servers.redis(port):
            skip_the_silence(site)
            eventually(lambda: newest_job(site, "import:%")[0] == "done")
    assert (urls(site, "posted.example"), len(urls(site, "uploaded.example"))) == ([posted], UPLOADED)


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "data").mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=200m", "none", disk], capture_output=True
    ).returncode:
        pytest.skip("mounting a small disk needs root on Linux")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_the_site_outlives_a_full_disk(tmp_path, small_disk):
    with fill(Installation(tmp_path, DATABASE_URL="")).serving() as site:
        session, topics = site.member("ann"), eventually(site.topics)
        posted, ballast = [post(site, session, [])], small_disk / "ballast"
        report = upload(site, session).url
        eventually(lambda: urls(site, "uploaded.example"), pause=0.005)
        with suppress(OSError):
            ballast.write_bytes(bytes(200 * 2**20))

        def refusal():
            form = {"url": f"https://posted.example/{len(posted)}", "title": "T", "notes": "n" * 500_000}
            reply = session.post(f"{site.url}/bookmarks/new", form, allow_redirects=False)
            posted.extend([form["url"]] * (reply.status_code == 302))
            return reply.status_code != 302 and reply.text

        assert "the disk is full" in eventually(refusal)
        assert site.topics() == topics
        assert session.get(f"{site.url}/bookmarks").ok

        ballast.unlink()
        posted.append(post(site, session, []))
        eventually(lambda: "See my bookmarks" in session.get(report).text, pause=1)
        if newest_job(site, "import:%")[0] == "failed":
            assert "disk is full" in session.get(report).text
            upload(site, session)
            eventually(lambda: newest_job(site, "import:%")[0] == "done")
    assert (urls(site, "posted.example"), len(urls(site, "uploaded.example"))) == (sorted(posted), UPLOADED)
