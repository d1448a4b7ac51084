from django.apps import AppConfig


class RecommenderConfig(AppConfig):
    name = "recommender"

    def ready(self) -> None:
        from folkweb.bookmarks import posting, store
        from recommender import journal, scoring

        store.written.connect(journal.record)
        posting.posted.connect(scoring.score)
