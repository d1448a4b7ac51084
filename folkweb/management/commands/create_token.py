from typing import Any

from django.core.management import CommandParser

from folkweb.accounts.services import active_account_named
from folkweb.accounts.tokens import create_token
from folkweb.command import FolkwebCommand


class Command(FolkwebCommand):
    help = "Print a new API token for an account."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the account's name")

    def handle(self, *, name: str, **options: Any) -> None:
        self.stdout.write(create_token(user=active_account_named(name), name="Command line"))
