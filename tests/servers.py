"""Real programs for the tests to drive, on loopback."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests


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


def eventually(check, seconds=120):
    """The first true value of check()."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return value


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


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


class Installation:
    """Folkweb as its admin meets it: commands in processes of their own, on one data folder."""

    def __init__(self, folder, **environment):
        self.folder = folder
        self.environment = os.environ | {"FOLKWEB_DATA": str(folder / "data")} | environment
        self.command = [sys.executable, "-m", "folkweb"]

    def run(self, *arguments, check=True):
        command = [*self.command, *map(str, arguments)]
        result = subprocess.run(
            command, env=self.environment, cwd=self.folder, capture_output=True, text=True
        )
        assert not check or result.returncode == 0, result.stderr
        return result

    def python(self, code):
        """What this code prints in the site's Django shell."""
        return self.run("shell", "--no-imports", "--command", code).stdout.strip()

    @contextmanager
    def serving(self, *arguments):
        """Sets `url`, `admin_link` and `process` while the site runs."""
        output, self.log = self.folder / "serve.out", self.folder / "serve.log"
        with output.open("w") as out, self.log.open("a") as log:
            command = [*self.command, "serve", "--port", "0", *arguments]
            self.process = subprocess.Popen(
                command, env=self.environment, cwd=self.folder, stdout=out, stderr=log, start_new_session=True
            )
        try:
            eventually(lambda: output.read_text() or self.process.poll() is not None)
            self.greeting = output.read_text()
            assert self.greeting, self.log.read_text()
            self.url = re.search(r"is at (\S+)/ ", self.greeting)[1]
            self.admin_link = (link := re.search(r"one-time link: (\S+)", self.greeting)) and link[1]
            assert self.get("/health").json()["status"] == "healthy"
            yield self
        finally:
            self.process.terminate()
            self.process.wait(30)

    def get(self, path, **options):
        return requests.get(self.url + path, timeout=60, **options)

    def topics(self):
        return self.get("/api/hierarchy/").json()["topics"]
