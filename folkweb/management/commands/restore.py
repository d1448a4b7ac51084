from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from folkweb.command import FolkwebCommand
from folkweb.safekeeping.backups import restore


class Command(FolkwebCommand):
    help = "Read a backup into this site, on either kind of database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="overwrite everything that the site holds")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        restore(file, replace=replace)
        self.stdout.write(f"Restored {file}.")
