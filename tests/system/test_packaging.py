"""The ways to install Folkweb, each run from outside the checkout."""

import re
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from tests.servers import Installation, program

ROOT = Path(__file__).resolve().parents[2]


def run(*command, **options):
    return subprocess.run(
        list(map(str, command)), check=True, capture_output=True, text=True, **options
    ).stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_serves_the_demo(tmp_path, source):
    uv, environment = program("uv", str(ROOT / ".uv/bin/uv")), tmp_path / "environment"
    run(uv, "build", "--out-dir", tmp_path, *["--sdist"] * (source == "git"), ROOT)
    if source == "git":  # A repository of the files as they are now, committed or not.
        with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
            archive.extractall(tmp_path, filter="data")
        checkout = next(tmp_path.glob("folkweb-*/"))
        git = [program("git"), "-C", checkout, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
        for step in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=Test"]:
            run(*git, *step)
    package = f"git+{checkout.as_uri()}" if source == "git" else next(tmp_path.glob("*.whl"))
    locked = tmp_path / "locked.txt"
    locked.write_text(run(uv, "export", "--frozen", "--no-dev", "--no-emit-project", "--no-hashes", cwd=ROOT))
    run(uv, "venv", "--python", sys.executable, environment)
    run(uv, "pip", "install", "--python", environment, "--constraints", locked, package)

    installed = Installation(tmp_path, DATABASE_URL="")
    installed.command = [str(environment / "bin" / "folkweb")]
    with installed.serving("--demo") as site:
        assert len(site.topics()) == 20
        assets = re.findall(r'"(/static/[^"]+)"', site.get("/").text)
        assert assets
        assert all(site.get(asset).ok for asset in [*assets, "/static/vendor/combobox-nav-3.0.2/LICENSE"])
    assert "Traceback" not in site.log.read_text()
