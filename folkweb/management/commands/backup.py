from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from folkweb.command import FolkwebCommand
from folkweb.safekeeping.backups import back_up


class Command(FolkwebCommand):
    help = "Write everything stored to one file. The site may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        back_up(file)
        self.stdout.write(f"Wrote {file}. It holds private bookmarks and the site's key.")
