"""The `folkweb` command."""

import io
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.umask(0o077)  # Whatever a command stores is for its owner's eyes only.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Results are files, whatever the terminal's locale.
    os.environ["DJANGO_SETTINGS_MODULE"] = "folkweb.settings"
    try:
        import folkweb.settings  # noqa: F401  (Django would hide a fault in them until later.)
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(f"Folkweb cannot start: {error}")
    try:
        execute_from_command_line(["folkweb", *sys.argv[1:]])
    except KeyboardInterrupt:
        sys.exit("Interrupted.")
