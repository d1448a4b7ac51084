"""Sets the environment up before Django reads its settings, so that no test touches real data."""

import os
import tempfile
from contextlib import ExitStack

import pytest

from tests import servers


def pytest_addoption(parser):
    parser.addoption(
        "--postgresql", action="store_true", help="run on a PostgreSQL server of the suite's own"
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    stack = ExitStack()
    early_config.add_cleanup(stack.close)
    for name in [name for name in os.environ if name.startswith(("FOLKWEB_", "DATABASE_URL", "REDIS_URL"))]:
        del os.environ[name]
    os.environ["FOLKWEB_DATA"] = stack.enter_context(tempfile.TemporaryDirectory())
    os.environ["DJANGO_SETTINGS_MODULE"] = "folkweb.settings"
    if early_config.known_args_namespace.postgresql:
        os.environ["DATABASE_URL"] = stack.enter_context(servers.postgresql())


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if not {"db", "installation"} & set(item.fixturenames) and not item.get_closest_marker("django_db"):
            item.add_marker("any_database")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"No test may skip in CI: {report.longrepr}"
    return report
