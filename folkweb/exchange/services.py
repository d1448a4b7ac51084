"""Imports as jobs, from an upload or from a command."""

import shutil
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet

from folkweb.accounts.models import User
from folkweb.exchange import formats
from folkweb.exchange.importing import Importer
from folkweb.jobs import queueing
from folkweb.jobs.models import Job
from folkweb.jobs.running import Progress
from folkweb.limits import MAX_UPLOAD

MAX_WAITING = 5
SHORT_BYTES = 1024 * 1024  # An upload up to this size takes seconds, so it need not wait behind a long job.


def command_import(path: Path, *, owner: str, public: bool) -> Job:
    """An unsaved job for `run_import`."""
    options = {
        "path": str(path.absolute()),
        "name": str(path),
        "owner": owner,
        "public": public,
        "max_bytes": None,
    }
    return Job(key=f"{queueing.IMPORT_KEY}{uuid4()}", title="Import", options=options)


def imports_of(owner: User) -> QuerySet[Job]:
    return Job.objects.filter(owner=owner, key__startswith=queueing.IMPORT_KEY)


def start_import(*, owner: User, upload: UploadedFile, public: bool) -> Job:
    """Store the file, and have a worker import it."""
    if imports_of(owner).filter(state__in=Job.ACTIVE).count() >= MAX_WAITING:
        raise ValidationError(f"You have {MAX_WAITING} imports under way. Let one finish first.")
    path = _uploads() / uuid4().hex
    with path.open("wb") as file:
        shutil.copyfileobj(upload, file)
    options = {"path": f"uploads/{path.name}", "name": upload.name, "owner": owner.username, "public": public}
    return queueing.enqueue(
        key=f"{queueing.IMPORT_KEY}{path.name}",
        task="folkweb.exchange.tasks.import_upload",
        queue="short" if path.stat().st_size <= SHORT_BYTES else "long",
        title="Import",
        owner=owner,
        options=options | {"max_bytes": MAX_UPLOAD},
    )


def run_import(job: Job, progress: Progress) -> None:
    importer = Importer(
        owner=job.options["owner"], public=job.options["public"], create_accounts=not job.owner_id
    )
    report = importer.report

    def reading(done: float) -> None:
        progress("Importing", done)

    reading(0)
    path = (
        settings.DATA / job.options["path"]
    )  # An upload's is relative, as machines may mount it differently.
    try:
        with formats.read(path, max_bytes=job.options["max_bytes"], progress=reading) as file:
            report.format = file.format
            importer.add(file)
    except formats.UnreadableFileError as error:
        stored = report.added + report.merged + report.unchanged
        outcome = f"The bookmarks before that are stored: {stored:,}." if stored else "Nothing was stored."
        raise ValidationError(f"{job.options['name']}: {str(error).rstrip('.')}. {outcome}") from error
    finally:
        job.result = asdict(report)
    if report.skipped and not report.added + report.merged + report.unchanged:
        raise ValidationError(f"Nothing was stored, as every entry was skipped; {report.skips[0]}.")


def discard_uploads() -> None:
    """Delete the files whose job has ended or is gone."""
    states = Job.objects.values_list("state", flat=True)
    for path in _uploads().iterdir():
        state = states.filter(key=f"{queueing.IMPORT_KEY}{path.name}").first()
        with suppress(FileNotFoundError):
            # A file is written just before its job, so one without a job gets a minute's grace.
            if state not in Job.ACTIVE and (state or path.stat().st_mtime < time.time() - 60):
                path.unlink()


def _uploads() -> Path:
    folder: Path = settings.DATA / "uploads"
    folder.mkdir(exist_ok=True)
    return folder
