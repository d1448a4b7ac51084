"""Bringing a database up to this release."""

import sys
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from filelock import FileLock

from folkweb.database import fetch, on_postgresql


def migrate() -> None:
    """One process at a time. An SQLite database that is about to change is copied first."""
    with FileLock(settings.DATA / "migrate.lock"):
        executor = MigrationExecutor(connection)
        applied = executor.loader.applied_migrations
        if applied.keys() - executor.loader.graph.nodes.keys():
            raise ValidationError("The database was written by a newer Folkweb. Upgrade this one.")
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if applied and not on_postgresql():
                print(f"Upgrading the database. It is kept as it was in {_copy_aside()}", file=sys.stderr)
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _copy_aside() -> Path:
    copy: Path = settings.DATA / "backups" / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
    copy.parent.mkdir(exist_ok=True)
    draft = copy.with_name("copying.part")
    draft.unlink(missing_ok=True)
    fetch("VACUUM INTO %s", [str(draft)])
    return draft.replace(copy)
