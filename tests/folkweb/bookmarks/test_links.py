import pytest

from folkweb.bookmarks.links import BadURLError, link_of


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("http://example.org/a", "https://Example.org/a/?utm_source=x"),
        ("http://example.org", "HTTPS://EXAMPLE.ORG:443/"),
        ("http://example.org:80/?a=1&b=2", "http://example.org?b=2&fbclid=z&a=1"),
        ("http://example.org/a#", "http://example.org/a?"),
    ],
)
def test_spellings_of_one_link(first, second):
    assert link_of(first) == link_of(second)


@pytest.mark.parametrize(
    "other", ["/A", "/a?id=1", "/a#part", ":8080/a", "/a?utmost=1", ".evil.example/a", "/a/b", "/a?gclidx=1"]
)
def test_different_links(other):
    assert link_of(f"http://example.org{other}").id != link_of("http://example.org/a").id


@pytest.mark.parametrize(
    "url",
    [
        "",
        "javascript:alert(1)",
        "JavaScript://example.org/%0Aalert(1)",
        "java\nscript://example.org",
        "data:text/html,x",
        "example.org",
        "http://",
        "http://example.org:port/",
        "http://[oops/",
        "http://example.org/" + "a" * 8192,
    ],
)
def test_what_is_no_web_address_is_refused(url):
    with pytest.raises(BadURLError):
        link_of(url)
