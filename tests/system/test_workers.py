"""A web server and two workers that share only the database, Redis and the data folder."""

import os
import signal
from contextlib import ExitStack
from dataclasses import replace

import psutil

from tests import servers
from tests.factories import community, posts_file
from tests.servers import eventually, query

PEOPLE = 24
BATCH = """
from hierarchy import schedule
for user in User.objects.all():
    schedule.request_build("Test", user)
"""


def test_two_workers_share_a_batch_of_personal_trees_and_one_finishes_it(installation):
    posts = (
        replace(post, user=f"person{n}", public=False)
        for n in range(PEOPLE)
        for post in community(300, seed=n)
    )
    installation.run("import_bookmarks", posts_file(installation.folder / "posts", posts))

    def jobs(column, condition):
        rows = query(
            installation, f"SELECT {column} FROM jobs_job WHERE key LIKE 'own-tree:%' AND {condition}"
        )
        return [value for (value,) in rows]

    with servers.redis(servers.free_port()) as url, ExitStack() as stack:
        installation.environment["REDIS_URL"] = url
        workers = [
            stack.enter_context(installation.start("worker", "--queue=short", process_group=0)) for _ in "ab"
        ]
        for worker in workers:
            stack.callback(worker.terminate)
        site = stack.enter_context(installation.serving("--web-only"))
        installation.python(BATCH)
        eventually(lambda: len(set(jobs("worker", "state = 'running'"))) == 2, pause=0.005)
        doomed = {str(child.pid) for child in psutil.Process(workers[0].pid).children()}
        os.killpg(workers[0].pid, signal.SIGKILL)
        assert doomed & {worker.rpartition(" ")[2] for worker in jobs("worker", "state = 'running'")}

        eventually(lambda: len(jobs("id", "state = 'done'")) == PEOPLE)
        retried = len(jobs("id", "attempts > 1"))
        [(trees, owners)] = query(site, "SELECT count(*), count(DISTINCT owner_id) FROM hierarchy_tree")
        assert retried
        assert owners == PEOPLE <= trees <= PEOPLE + retried  # A worker may die just after it has published.
        assert site.member("person3").get(f"{site.url}/api/hierarchy/mine/").json()["topics"]
