"""Imports as jobs."""

from dataclasses import asdict
from pathlib import Path
from uuid import uuid4

from django.core.exceptions import ValidationError

from folkweb.exchange import formats
from folkweb.exchange.importing import Importer
from folkweb.jobs.models import Job
from folkweb.jobs.running import Progress


def import_job(path: Path, *, owner: str, public: bool) -> Job:
    """An unsaved job for `run_import`."""
    options = {"path": str(path), "name": str(path), "owner": owner, "public": public}
    return Job(key=f"import:{uuid4()}", title="Import", options=options)


def run_import(job: Job, progress: Progress) -> None:
    importer = Importer(owner=job.options["owner"], public=job.options["public"])
    report = importer.report
    progress("Importing", 0)
    try:
        with formats.read(
            Path(job.options["path"]), progress=lambda done: progress("Importing", done)
        ) as file:
            report.format = file.format
            importer.add(file)
    except formats.UnreadableFileError as error:
        stored = report.added + report.merged
        outcome = f"The {stored:,} bookmarks before that were stored." if stored else "Nothing was stored."
        raise ValidationError(f"{job.options['name']}: {str(error).rstrip('.')}. {outcome}") from error
    finally:
        job.result = asdict(report)
    if report.skipped and not report.added + report.merged + report.unchanged:
        raise ValidationError(f"Nothing was stored, as every entry was skipped; {report.skips[0]}.")
