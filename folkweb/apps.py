import gc

from django.apps import AppConfig


class FolkwebConfig(AppConfig):
    name = "folkweb"

    def ready(self) -> None:
        # Batches make many objects and few cycles, so Python's usual 700 has it collect far too often.
        gc.set_threshold(50_000)
