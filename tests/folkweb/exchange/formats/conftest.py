import io
import zipfile
from pathlib import Path

import pytest

from folkweb.exchange.formats import UnreadableFileError, read


class Reader:
    """Reads content given as text or bytes, from a file whose name tells nothing."""

    def __init__(self, folder):
        self.path = folder / "upload"

    def open(self, content, **options):
        self.path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read(self.path, **options)

    def records(self, content, **options):
        return list(self.open(content, **options))

    def posts(self, content, **options):
        records = self.records(content, **options)
        assert [record for record in records if record.problem] == []
        return [record.post for record in records]

    def until_refused(self, content, match, **options):
        """The records that came before the refusal."""
        records = []
        with pytest.raises(UnreadableFileError, match=match):
            records.extend(self.open(content, **options))
        return records


@pytest.fixture(scope="session")
def reader(tmp_path_factory):
    return Reader(tmp_path_factory.mktemp("formats"))


@pytest.fixture(scope="session")
def samples():
    return {path.name: path.read_text("utf-8") for path in (Path(__file__).parent / "files").iterdir()}


@pytest.fixture(scope="session")
def zipped():
    def pack(files, method=zipfile.ZIP_DEFLATED):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, content in files.items():
                archive.writestr(zipfile.ZipInfo(name), content, method)
        return packed.getvalue()

    return pack


@pytest.fixture
def hetrec():
    return {
        "tags.dat": b"id\tvalue\r\n1\tcaf\xe9\r\n2\tfood\r\n",
        "bookmarks.dat": b"id\tmd5\ttitle\turl\tmd5Principal\turlPrincipal\r\n"
        b'7\tx\t"Cr\xe8me\thttps://example.org/\ty\texample.org\r\n',
        "user_taggedbookmarks-timestamps.dat": b"userID\tbookmarkID\ttagID\ttimestamp\r\n"
        b"8\t7\t1\t1700000000000\r\n9\t7\t2\t1700000000000\r\n8\t7\t2\t1700000000000\r\n",
    }


@pytest.fixture
def bibsonomy():
    digest = b"0123456789abcdef" * 2
    return {
        "bookmark": b"5\t%s\thttps://example.org/\tA\\\ttab \\\\\tOne\\\ntwo\t2023-11-14 22:13:20\n"
        b"6\t%s\thttps://example.net/\tB\t\\N\t2023-11-14 22:13:20\n" % (digest, digest),
        "tas": b"1\tweb\t5\t1\t2023-11-14 22:13:20\n2\tpaper\t5\t2\t2023-11-14 22:13:20\n"
        b"2\tnet\t6\t1\t2023-11-14 22:13:20\n1\tcaf\xc3\xa9\t5\t1\t2023-11-14 22:13:20\n",
    }
