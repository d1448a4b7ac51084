from typing import Any

from django.core.management import CommandParser

from folkweb.command import FolkwebCommand
from hierarchy.export import as_json
from hierarchy.outline import site_outline


class Command(FolkwebCommand):
    help = "Print the published tree."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--format", choices=["json"], default="json")

    def handle(self, **options: Any) -> None:
        outline = site_outline()
        if outline is None:
            self.stderr.write("There is no tree yet; build_hierarchy makes one.")
        self.stdout.write(as_json(outline).decode())
