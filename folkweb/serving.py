"""The processes of a running site, started and stopped together."""

import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

GRACE_SECONDS = 4
# A process that dies this soon after its start would only die again.
SETTLING_SECONDS = 10

logger = logging.getLogger(__name__)

_CELERY = [sys.executable, "-m", "celery", "--quiet", "--app=folkweb.jobs.celery"]
_WORKER = [*_CELERY, "worker", "--without-gossip", "--without-mingle", "--without-heartbeat"]
BACKGROUND = {
    "worker for long jobs": [*_WORKER, "--queues=long", "--pool=solo", "--hostname=long@%h"],
    "worker for short jobs": [
        *_WORKER,
        "--queues=short",
        "--pool=threads",
        "--concurrency=8",
        "--hostname=short@%h",
    ],
    "scheduler": [*_CELERY, "beat"],
}


def web_server(listener: socket.socket) -> dict[str, list[str]]:
    options = [f"--bind=fd://{listener.fileno()}", f"--workers={min(os.cpu_count() or 1, 4)}", "--threads=8"]
    options += ["--preload", "--log-level=warning", "--no-control-socket", "--graceful-timeout=2"]
    options += ["--limit-request-line=0"]  # The posting form takes URLs of 8,192 characters in its query.
    return {"web server": [sys.executable, "-m", "gunicorn", *options, "folkweb.wsgi"]}


def supervise(commands: Mapping[str, Sequence[str]], *, shared_files: Sequence[int] = ()) -> None:
    """Run the commands until told to stop, and start again any that dies."""
    stop = threading.Event()
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, lambda *_: stop.set())
    started: dict[str, float] = {}

    def start(name: str) -> subprocess.Popen[bytes]:
        started[name] = time.monotonic()
        files = shared_files if name == "web server" else ()
        return subprocess.Popen(commands[name], stdin=subprocess.DEVNULL, stdout=sys.stderr, pass_fds=files)

    processes = {name: start(name) for name in commands}
    try:
        while not stop.wait(0.2):
            for name, process in processes.items():
                if (status := process.poll()) is None or stop.wait(0.2):
                    continue
                if status > 0 and time.monotonic() - started[name] < SETTLING_SECONDS:
                    raise ChildProcessError(f"The {name} could not start; its own message is above.")
                logger.warning("The %s died with status %s and is starting again.", name, status)
                processes[name] = start(name)
    finally:
        for process in processes.values():
            process.terminate()
        deadline = time.monotonic() + GRACE_SECONDS
        for process in processes.values():
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(deadline - time.monotonic(), 0))
            process.kill()  # A job that is cut short runs again at the next start.
            process.wait()
