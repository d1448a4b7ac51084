"""Find the files in a folder or ZIP, undo their compression, and limit their size."""

import gzip
import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

from folkweb.exchange.formats.records import UnreadableFileError
from folkweb.exchange.formats.sources import Source, explaining_damage

MAX_MEMBERS = 2000
# Real exports shrink to a tenth or so; deflate can reach a thousandth.
MAX_RATIO = 500
HARMLESS_BYTES = 20_000_000
_GZIP = b"\x1f\x8b"
_MOZILLA_LZ4 = b"mozLz40\0"

_Opener = Callable[[], IO[bytes]]


def unpack(path: Path, max_bytes: int | None, closing: ExitStack) -> list[Source]:
    """The files at `path`, in order of name. They can be opened until `closing` is closed."""
    with explaining_damage():
        files = _files(path, closing)
        if max_bytes is not None:
            packed = sum(size for _, size, _ in files) if path.is_dir() else path.stat().st_size
            _check_size(files, packed, max_bytes)
    return [
        Source(name, size, partial(_unpacked, opener), max_bytes is not None) for name, size, opener in files
    ]


def _files(path: Path, closing: ExitStack) -> list[tuple[str, int, _Opener]]:
    if path.is_dir():
        names = {file.relative_to(path).as_posix(): file for file in path.rglob("*") if file.is_file()}
        return [
            (name, file.stat().st_size, partial(_open, file))
            for name, file in sorted(names.items())
            if not _is_clutter(name)
        ]
    if path.exists() and not path.is_file():
        raise UnreadableFileError("this is a pipe or a device; save its content to a file first")
    with _open(path) as file:
        if file.read(4) not in (b"PK\3\4", b"PK\5\6"):
            return [("", path.stat().st_size, partial(_open, path))]
    archive = closing.enter_context(zipfile.ZipFile(path))
    members = [member for member in archive.infolist() if not _is_clutter(member.filename)]
    _check_members(members)
    members.sort(key=lambda member: member.filename)
    return [(member.filename, member.file_size, partial(archive.open, member)) for member in members]


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _is_clutter(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return not parts or name.endswith("/") or any(part.startswith((".", "__MACOSX")) for part in parts)


def _check_members(members: list[zipfile.ZipInfo]) -> None:
    if len(members) > MAX_MEMBERS:
        raise UnreadableFileError(f"the ZIP holds more than {MAX_MEMBERS:,} files")
    for member in members:
        if member.filename in ("[Content_Types].xml", "META-INF/manifest.xml"):
            raise UnreadableFileError("the file is a spreadsheet or an office document; save it as CSV")
        if member.flag_bits & 1:
            raise UnreadableFileError("the ZIP is protected by a password; unpack it first")
        # zipfile puts no bound on what one read of any other method unpacks.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UnreadableFileError("the ZIP uses an unusual compression method; unpack it first")


def _check_size(files: list[tuple[str, int, _Opener]], packed: int, max_bytes: int) -> None:
    def check(size: int) -> None:
        if size > max_bytes:
            raise UnreadableFileError(f"the file is too large: over {max_bytes / 1e6:g} MB when unpacked")
        if size > max(HARMLESS_BYTES, packed * MAX_RATIO):
            raise UnreadableFileError(
                f"the file is too large when unpacked: over {MAX_RATIO} times its compressed size"
            )

    check(sum(size for _, size, _ in files))
    total = 0
    for _, size, opener in files:
        with opener() as stored:
            start = stored.read(12)
        if start.startswith(_GZIP):
            for length in _gzip_blocks(opener):
                total += length
                check(total)
        else:
            total += int.from_bytes(start[8:], "little") if start.startswith(_MOZILLA_LZ4) else size
            check(total)


def _gzip_blocks(opener: _Opener) -> Iterator[int]:
    """The sizes of the unpacked blocks: the size that a gzip file states can't be trusted."""
    with opener() as stored, gzip.GzipFile(fileobj=stored) as stream:
        try:
            while block := stream.read1(1 << 20):
                yield len(block)
        except EOFError:
            return  # The reader meets the same end, and says so after the entries before it.


@contextmanager
def _unpacked(opener: _Opener) -> Iterator[tuple[IO[bytes], Callable[[], int]]]:
    with ExitStack() as closing:
        with explaining_damage():
            stream = stored = closing.enter_context(opener())
            start = stored.read(8)
            stored.seek(0)
            if start.startswith(_GZIP):
                stream = cast(IO[bytes], closing.enter_context(gzip.GzipFile(fileobj=stored)))
            elif start == _MOZILLA_LZ4:
                stream = io.BytesIO(_firefox_backup(stored.read()))
        yield stream, stored.tell


def _firefox_backup(data: bytes) -> bytes:
    from lz4 import block  # type: ignore[import-untyped]

    try:
        return cast(bytes, block.decompress(data[len(_MOZILLA_LZ4) :]))
    except (block.LZ4BlockError, MemoryError) as error:
        raise UnreadableFileError("the compressed Firefox backup is damaged or cut off") from error
