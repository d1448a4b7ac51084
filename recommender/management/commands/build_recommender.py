from typing import Any

from folkweb.command import FolkwebCommand


class Command(FolkwebCommand):
    help = "Rebuild the recommender in the foreground."

    def handle(self, **options: Any) -> None:
        from recommender.building import rebuild_here

        self.stdout.write(rebuild_here().result["summary"])
