"""Real programs for the tests to drive, on loopback."""

import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
import pytest

from benchmarks.installation import Installation, eventually

__all__ = ["Installation", "eventually", "free_port", "listening", "postgresql", "program", "query", "redis"]


def program(*names):
    """The path of the first of these that is installed. Without one, the test is skipped."""
    folders = [*sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True), os.environ["PATH"]]
    for name in names:
        if path := shutil.which(name, path=os.pathsep.join(folders)):
            return path
    pytest.skip(f"{names[0]} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def query(site, sql):
    """Rows from the site's database, without the half second that its shell takes to start."""
    url = site.environment.get("DATABASE_URL")
    database = psycopg.connect(url) if url else sqlite3.connect(site.folder / "data" / "folkweb.sqlite3", 60)
    with closing(database), database:
        cursor = database.execute(sql)
        return cursor.fetchall() if cursor.description else []


@contextmanager
def postgresql():
    """Gives the URL of a new server's first database."""
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(name, *arguments):
            command = [program(name), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        port = free_port()
        run("initdb", "--username=folkweb", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        run("pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F")
        try:
            yield f"postgresql://folkweb@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


@contextmanager
def redis(port):
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: listening(port))
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            process.terminate()
