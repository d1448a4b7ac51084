"""The base of Folkweb's own commands."""

from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


def migrate() -> None:
    """Bring the database up to date, one process at a time."""
    with FileLock(settings.DATA / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


class FolkwebCommand(BaseCommand):
    """Works on an empty data folder, and fails with one line."""

    requires_system_checks = []
    suppressed_base_arguments = {"--settings", "--pythonpath", "--no-color", "--force-color", "--verbosity"}

    def prepare(self, **options: Any) -> None:
        migrate()

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            self.prepare(**options)
            return super().execute(*args, **options)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        except DatabaseError as error:
            raise CommandError(f"The database failed: {' '.join(str(error).split())}") from error
        except OSError as error:
            raise CommandError(str(error)) from error
