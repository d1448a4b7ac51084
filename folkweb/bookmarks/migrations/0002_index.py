"""The table behind `folkweb.bookmarks.index`, which the ORM cannot describe."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

STATEMENTS = {
    "sqlite": [
        """CREATE VIRTUAL TABLE bookmarks_index
        USING fts5(document, tokenize="ascii tokenchars '_'", columnsize=0)"""
    ],
    "postgresql": [
        "CREATE TABLE bookmarks_index (rowid bigint PRIMARY KEY, document tsvector NOT NULL)",
        "CREATE INDEX bookmarks_index_document ON bookmarks_index USING gin (document)",
    ],
}


def create(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement)


def drop(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    editor.execute("DROP TABLE bookmarks_index")


class Migration(migrations.Migration):
    dependencies = [("bookmarks", "0001_initial")]
    operations = [migrations.RunPython(create, drop)]
