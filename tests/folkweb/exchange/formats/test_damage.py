"""Archives, limits, and files that are damaged or hold something else."""

import gzip
import json
import re
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from folkweb.exchange.formats import UnreadableFileError, read

LINE = b'{"url": "https://example.org/"}\n'


def test_every_export_in_a_zip_is_read(reader, samples, zipped):
    table = samples["pocket.csv"]
    files = {
        "part_1.csv": table,
        "part_0.csv": gzip.compress(table.encode()),
        "__MACOSX/._part_0.csv": b"\0\5",
    }
    records = reader.records(zipped(files | {"README.txt": "Hello", "other.json": "{}"}))
    assert [(record.place, bool(record.post)) for record in records] == [
        ("other.json", False),
        *((f"part_{part}.csv, line {line}", True) for part in (0, 1) for line in (2, 3)),
    ]


def test_a_bad_member_does_not_stop_the_others(reader, zipped):
    records = reader.until_refused(zipped({"a.json": '[{"href": "ht', "b.jsonl": LINE}), "a.json: .*cut off")
    assert [record.place for record in records] == ["b.jsonl, line 1"]


def test_progress_rises_to_one(reader, zipped):
    done = []
    reader.records(zipped({"a": LINE * 9000, "b": "url\n" + "https://a.org/\n" * 3000}), progress=done.append)
    assert done == sorted(done)
    assert 0 < done[0] < done[-1] == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n", "empty"),
        (gzip.compress(b""), "empty"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "picture"),
        (b"\x89PNG\r\n\x1a\n\0\0", "picture"),
        (b"Dear diary", "no known format"),
        (b"title,site\nA,B\n", "column headed url"),
        (b"<html><a href='https://a.org'>A</a></html>", "not a known export"),
        (b'<!DOCTYPE posts [<!ENTITY a "b">]><posts><post href="&a;"/></posts>', "entities"),
        (b"[" * 100_000, "nested too deeply"),
        (b'[{"href":' + b"[" * 5000 + b"]" * 5000 + b"}]", "nested too deeply"),
        (b'{"roots":{"a":' + b'{"children":[' * 300 + b"]}" * 300 + b"}}", "nested too deeply"),
        (b"<DT><H3>a</H3><DL><p>" * 10_000, "nested too deeply"),
        (b"<posts>" + b"<a>" * 10_000, "nested too deeply"),
        (b'[{"href":""}' + b",0" * 2_000_000 + b"]", "too many values"),
        (b'{"url":"' + b"a" * 2**24, "line 1 has over"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(reader, content, cause):
    assert reader.until_refused(content, cause) == []


def test_a_missing_file(tmp_path):
    with pytest.raises(UnreadableFileError, match="No such file"):
        read(tmp_path / "missing")


def test_zips_that_are_refused(reader, zipped):
    for content, cause in [
        (zipped({}), "no file of bookmarks"),
        (zipped({"a.zip": zipped({"a": LINE})}), "archive inside an archive"),
        (zipped({"[Content_Types].xml": "<a/>"}), "save it as CSV"),
        (zipped({"a": LINE}, zipfile.ZIP_BZIP2), "compression method"),
        (zipped({"a": LINE})[:50], "cut off"),
    ]:
        assert reader.until_refused(content, cause) == []


def test_the_limit_is_on_the_unpacked_size(reader, zipped):
    content = LINE * 1000
    halves = zipped({"a": LINE * 500, "b.gz": gzip.compress(LINE * 500)})
    for packed in (content, gzip.compress(content), zipped({"a": content}), halves):
        assert len(reader.records(packed, max_bytes=len(content))) == 1000
        assert reader.until_refused(packed, "too large", max_bytes=len(content) - 1) == []


def test_explosive_compression_is_refused_below_the_limit(reader):
    bomb = gzip.compress(LINE + b"\n" * 1_000_000) * 100
    assert reader.until_refused(bomb, "times its compressed size", max_bytes=200_000_000) == []


@pytest.mark.parametrize(
    ("name", "before"),
    [
        *(
            ("browser.html", 1),
            ("pocket.html", 1),
            ("pinboard.xml", 1),
            ("posts.jsonl", 1),
            ("pocket.csv", 1),
        ),
        *(("raindrop.csv", 1), ("instapaper.csv", 1), ("posts.csv", 1)),
        *(("pinboard.json", 0), ("delicious.json", 0), ("chrome.json", 0), ("firefox.json", 0)),
    ],
)
def test_a_file_that_is_cut_off(reader, samples, name, before):
    text = samples[name]
    records = reader.until_refused(text[: text.index("/tea") + 3], "cut off")
    assert [record.post.title for record in records] == ["Café crème"] * before


@pytest.mark.parametrize("max_bytes", [None, 10**8])
def test_a_gzip_file_that_is_cut_off(reader, max_bytes):
    packed = gzip.compress(b"".join(b'{"url": "https://example.org/%d"}\n' % n for n in range(1000)))
    assert 300 < len(reader.until_refused(packed[: len(packed) // 2], "cut off", max_bytes=max_bytes)) < 700


PIECES = [
    b'"',
    b"\\",
    b"\n",
    b"\t",
    b",",
    b"\0",
    b"<",
    b">",
    b"[",
    b"{",
    b"null",
    b"[[]]",
    b"-1e999",
    b"9" * 30,
    b"&#xD800;",
    b"\\ud800",
    b"<DL>",
    b"</DL>",
    b"<DT><A ",
    b"\xff\xfe",
]
EDITS = st.lists(
    st.tuples(
        st.integers(0, 999),
        st.sampled_from([0, 1, 2, 8, 40, 10_000]),
        st.sampled_from(PIECES) | st.binary(max_size=4),
    ),
    min_size=1,
    max_size=4,
)
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["children", "uri", "name"]), inner)
    ),
    max_leaves=4,
)
quick = settings(max_examples=60)


def damaged(content, edits):
    for permille, length, piece in edits:
        start = len(content) * permille // 1000
        content = content[:start] + piece + content[start + length :]
    return content


def assert_read_or_refused(reader, content):
    try:
        records = reader.records(content, max_bytes=10**6, progress=lambda fraction: None)
    except UnreadableFileError as error:
        records = []
        cause = str(error)
        assert cause.encode()
    for place, post, problem in records:
        assert (place + problem).encode()
        assert post or problem
        if post:
            assert "".join(
                [post.url, post.user, post.title, post.description, post.notes, *post.tags]
            ).encode()
            assert all(time is None or time.tzinfo for time in (post.time, post.modified))


@quick
@given(edits=EDITS)
def test_damaged_files(reader, samples, zipped, edits):
    for text in samples.values():
        assert_read_or_refused(reader, damaged(text.encode(), edits))
    for packed in (gzip.compress(LINE * 9, mtime=0), zipped({"a": LINE}), b"mozLz40\0\2\0\0\0\x20[]"):
        assert_read_or_refused(reader, damaged(packed, edits))


@quick
@given(edits=EDITS)
def test_damaged_dumps(reader, zipped, hetrec, bibsonomy, edits):
    for files in (hetrec, bibsonomy):
        for name, content in files.items():
            assert_read_or_refused(reader, zipped(files | {name: damaged(content, edits)}))


@quick
@given(value=JSON, position=st.integers(0, 99))
def test_json_values_of_the_wrong_type(reader, samples, value, position):
    for name, text in samples.items():
        if ".json" in name:
            values = list(re.finditer(r'(?<=":) ?("[^"]*"|\w+|\[[^{\]]*\])', text))
            start, end = values[position % len(values)].span()
            assert_read_or_refused(reader, text[:start] + json.dumps(value) + text[end:])
