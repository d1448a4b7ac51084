"""Folkweb as its admin meets it: commands in processes of their own, on one data folder."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

import requests

Value = TypeVar("Value")


def eventually(check: Callable[[], Value], seconds: float = 120, *, pause: float = 0.1) -> Value:
    """The first true value of check()."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        if time.monotonic() > deadline:
            raise TimeoutError("it never happened")
        time.sleep(pause)
    return value


def sign_in(site: str, path: str, name: str, password: str) -> requests.Session:
    """A session of any Django site; it sends the CSRF token with every request."""
    session = requests.Session()
    session.trust_env = False
    session.get(site + path).raise_for_status()
    form = {"username": name, "password": password, "csrfmiddlewaretoken": _csrf_token(session)}
    if session.post(site + path, form, allow_redirects=False).status_code != 302:
        raise PermissionError(f"{site} did not let {name} sign in")
    session.headers["X-CSRFToken"] = _csrf_token(session)
    return session


def _csrf_token(session: requests.Session) -> str:
    return next(str(cookie.value) for cookie in session.cookies if cookie.name.endswith("csrftoken"))


class Installation:
    def __init__(self, folder: Path, **environment: str) -> None:
        self.folder, self.log = folder, folder / "serve.log"
        self.environment = os.environ | {"FOLKWEB_DATA": str(folder / "data")} | environment
        self.command = [sys.executable, "-m", "folkweb"]

    def start(self, *arguments: object, **options: Any) -> subprocess.Popen[str]:
        command = [*self.command, *map(str, arguments)]
        return subprocess.Popen(command, env=self.environment, cwd=self.folder, text=True, **options)

    def run(self, *arguments: object, check: bool = True) -> subprocess.CompletedProcess[str]:
        with self.start(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            output, errors = process.communicate()
        if check and process.returncode:
            raise ChildProcessError(errors)
        return subprocess.CompletedProcess(process.args, process.returncode, output, errors)

    def python(self, code: str) -> str:
        """What this code prints in the site's Django shell, which has the models imported."""
        return self.run("shell", "--verbosity=0", "--command", code).stdout.strip()

    def member(self, name: str) -> requests.Session:
        """A session of the running site for this account, which is made or given a password."""
        self.python(
            f"user = User.objects.get_or_create(username={name!r})[0]; user.set_password('pass'); user.save()"
        )
        return sign_in(self.url, "/accounts/login/", name, "pass")

    @contextmanager
    def serving(self, *arguments: str) -> Iterator[Self]:
        """Sets `url`, `admin_link` and `process` while the site runs."""
        output = self.folder / "serve.out"
        with output.open("w") as out, self.log.open("a") as log:
            process = self.process = self.start(
                "serve", "--port=0", *arguments, stdout=out, stderr=log, process_group=0
            )
        try:
            eventually(lambda: output.read_text() or self.process.poll() is not None)
            self.greeting = output.read_text()
            if not (address := re.search(r"is at (\S+)/ ", self.greeting)):
                raise ChildProcessError(self.log.read_text())
            self.url = address[1]
            self.admin_link = link[1] if (link := re.search(r"one-time link: (\S+)", self.greeting)) else ""
            self.get("/health").raise_for_status()
            yield self
        finally:
            process.terminate()
            process.wait(30)

    def settle(self, member: requests.Session) -> None:
        """Wait for the background work that an import and a member's first visit set off."""
        member.get(f"{self.url}/bookmarks")
        time.sleep(10)
        active = "print(Job.objects.filter(state__in=Job.ACTIVE).count())"
        eventually(lambda: self.python(active) == "0", 3600, pause=3)

    def get(self, path: str, **options: Any) -> requests.Response:
        return requests.get(self.url + path, timeout=60, **options)

    def topics(self) -> Any:
        return self.get("/api/hierarchy/").json()["topics"]
