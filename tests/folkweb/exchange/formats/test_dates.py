import json
from datetime import UTC, datetime

import pytest


def table(*dates):
    return "url;time\n" + "".join(f"https://example.org/;{date}\n" for date in dates)


def lines(*dates):
    return "".join(json.dumps({"url": "https://example.org/", "time": date}) + "\n" for date in dates)


def html(*dates):
    return "".join(f'<DT><A HREF="https://example.org/" ADD_DATE="{date}">A</A>\n' for date in dates)


@pytest.mark.parametrize("file", [table, lines, html])
class TestEveryFormat:
    def test_spellings_of_one_instant(self, reader, file):
        spellings = [
            *("1700000000", "1700000000000", "1700000000000000", "1700000000.0", "20231114221320"),
            *("2023-11-14 22:13:20", "2023-11-15T03:43:20+0530", "14/Nov/2023:23:13:20 +0100"),
            *(
                "Tue, 14 Nov 2023 17:13:20 EST",
                "14.11.2023 22:13:20",
                "11/14/23 10:13:20 PM",
                "2023/11/14 22:13:20",
            ),
        ]
        assert {post.time for post in reader.posts(file(*spellings))} == {
            datetime.fromtimestamp(1_700_000_000, UTC)
        }

    def test_nonsense_keeps_the_bookmark(self, reader, file):
        for record in reader.records(
            file("soon", "May", "-5", "99999999999", "9" * 5000, "31/31/2024", "0001-01-01T00:00+05:00")
        ):
            assert record.post.time is None
            assert "can't be read" in record.problem

    def test_missing_is_no_problem(self, reader, file):
        assert [post.time for post in reader.posts(file("", "0"))] == [None, None]

    @pytest.mark.parametrize(("later", "month"), [("25/03/2024", 2), ("03/25/2024", 1)])
    def test_the_rest_of_the_file_settles_day_and_month(self, reader, file, later, month):
        assert reader.posts(file("01/02/2024", later))[0].time.month == month

    @pytest.mark.parametrize("later", [[], ["25/03/2024", "03/25/2024"]])
    def test_an_ambiguous_date_is_not_guessed(self, reader, file, later):
        record = reader.records(file("01/02/2024", *later))[0]
        assert record.post.time is None
        assert "“01/02/2024” is ambiguous" in record.problem


def test_a_spreadsheets_count_of_days(reader):
    assert reader.posts(table("45293.5"))[0].time == datetime(2024, 1, 2, 12, tzinfo=UTC)
