from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from folkweb.accounts.services import check_username
from folkweb.command import FolkwebCommand
from folkweb.exchange.report import Report
from folkweb.exchange.services import command_import, run_import
from folkweb.jobs.running import run_here


class Command(FolkwebCommand):
    help = "Import a file of bookmarks in any supported format."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--user", default="", help="the owner of everything in the file")
        parser.add_argument(
            "--public", action="store_true", help="publish what the file doesn't mark private"
        )

    def handle(self, *, file: Path, user: str, public: bool, **options: Any) -> None:
        job = command_import(file, owner=user and check_username(user), public=public)
        try:
            run_here(run_import, job)
        finally:
            report = Report(**job.result)
            if report.added + report.merged + report.unchanged:
                self.stdout.write("\n".join(report.lines()))
