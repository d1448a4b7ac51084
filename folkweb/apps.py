import gc

from django.apps import AppConfig


class FolkwebConfig(AppConfig):
    name = "folkweb"

    def ready(self) -> None:
        # Batches make many objects and few cycles. At Python's usual 700, collecting takes a sixth of an import.
        gc.set_threshold(50_000)
