from typing import Any

from django.core.management import CommandParser

from folkweb.accounts.services import account_named
from folkweb.command import FolkwebCommand
from hierarchy.models import TreeSettings


class Command(FolkwebCommand):
    help = "Build and publish the site's tree, or one person's, in the foreground."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--user", help="build this person's own tree")
        parser.add_argument(
            "--method", choices=TreeSettings.Method.values, help="default: as the admin set it"
        )
        parser.add_argument("--fresh", action="store_true", help="ignore the previous tree")

    def handle(self, *, user: str | None, method: str | None, fresh: bool, **options: Any) -> None:
        owner = None if user is None else account_named(user)

        from hierarchy.building import build_here

        given = {"method": method, "fresh": fresh}
        job = build_here(owner, **{name: value for name, value in given.items() if value})
        self.stdout.write(
            "Published {topics:,} topics, {leaves:,} leaves and {tags:,} tags.".format(**job.result)
        )
