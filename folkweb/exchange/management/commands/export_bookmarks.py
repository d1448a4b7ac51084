from typing import Any

from django.core.management import CommandParser

from folkweb.accounts.services import account_named
from folkweb.command import FolkwebCommand
from folkweb.exchange.exporting import export
from folkweb.exchange.formats import WRITERS


class Command(FolkwebCommand):
    help = "Print one person's bookmarks. Only jsonl keeps everything."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--user", required=True)
        parser.add_argument("--format", choices=WRITERS, default="jsonl")

    def handle(self, *, user: str, format: str, **options: Any) -> None:
        for piece in export(account_named(user), WRITERS[format]):
            self.stdout.write(piece, ending="")
