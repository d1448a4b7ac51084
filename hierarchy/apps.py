from django.apps import AppConfig


class HierarchyConfig(AppConfig):
    name = "hierarchy"

    def ready(self) -> None:
        from folkweb.bookmarks import store
        from hierarchy import journal

        store.written.connect(journal.record)
