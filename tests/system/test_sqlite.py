from folkweb import sqlite
from tests.servers import Installation

# Only `checkpoint_if_due` may move the log into the database, and a writer must find it locked while it does.
WATCHED = """
import sqlite3
from pathlib import Path
from django.db import connection
from folkweb.bookmarks import posting
from folkweb.database import fetch

name, connect, locked = connection.settings_dict["NAME"], sqlite3.connect, []

def try_to_write(sql):
    try:
        connect(name, timeout=0).execute("BEGIN IMMEDIATE").close()
    except sqlite3.OperationalError:
        locked.append(sql)

def watched(name):
    other = connect(name)
    other.set_trace_callback(try_to_write)
    return other

assert fetch("PRAGMA wal_autocheckpoint") == [(0,)]
sqlite3.connect, owner, sizes = watched, User.objects.create_user("ann"), []
for number in range(40):
    posting.create(owner, url=f"https://example.org/{number}", title="T", notes=" " * 10**6)
    sizes.append(Path(f"{name}-wal").stat().st_size)
print(max(sizes), len(locked))
"""


def test_the_log_stays_small_and_is_checkpointed_under_the_write_lock(tmp_path):
    site = Installation(tmp_path, DATABASE_URL="")
    site.run("export_hierarchy")
    largest, checkpoints = map(int, site.python(WATCHED).split())
    assert largest < 2 * sqlite.LOG_BYTES
    assert checkpoints >= 4
