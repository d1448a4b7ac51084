from typing import Any

from django.core.management import CommandParser

from folkweb.command import FolkwebCommand
from hierarchy.models import TreeSettings


class Command(FolkwebCommand):
    help = "Build and publish the site's tree, in the foreground."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--method", choices=TreeSettings.Method.values, help="default: as the admin set it"
        )
        parser.add_argument("--fresh", action="store_true", help="ignore the previous tree")

    def handle(self, *, method: str | None, **options: Any) -> None:
        from hierarchy.building import build_here

        job = build_here(**({"method": method} if method else {}))
        self.stdout.write(
            "Published {topics:,} topics, {leaves:,} leaves and {tags:,} tags.".format(**job.result)
        )
