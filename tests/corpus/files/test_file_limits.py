import gzip
import io
import tracemalloc
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.files import limits
from corpus.files.reviews import read_reviews
from workspace.errors import Refusal


def sheet_with(*cells):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for cell in cells:
        book.active[cell] = "text"
    book.save(buffer)
    return buffer.getvalue()


def test_too_large_a_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(Refusal, match="larger than 512 MB"):
        read_reviews(tmp_path / "huge.csv")


def test_a_gzip_bomb_is_refused_without_being_held(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 20 * limits.MEGABYTE)
    bomb = gzip.compress(b"a" * limits.MEGABYTE) * 100
    tracemalloc.start()
    with pytest.raises(Refusal, match="unpacks to more than 20 MB"):
        read_reviews(bomb, "a.txt.gz")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * limits.MEGABYTE


def test_a_workbook_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    with pytest.raises(Refusal, match="unpacks to more"):
        read_reviews(sheet_with("A1"), "a.xlsx")


@pytest.mark.parametrize(("far", "message"), [("XFD1048576", "500 columns"), ("ES1000000", "20,000,000 cells")])
def test_one_far_cell_does_not_make_a_huge_sheet(far, message):
    with pytest.raises(Refusal, match=message):
        read_reviews(sheet_with("A1", far), "a.xlsx")


@pytest.mark.parametrize(
    ("name", "file_of"),
    [
        ("a.txt", lambda rows: b"lovely song\n\n" * rows),
        ("a.csv", lambda rows: b"text,likes\n" + b'"two\nlines",1\n' * rows),
        ("a.jsonl", lambda rows: b'{"text": "a"}\n' * rows),
        ("a.json", lambda rows: b"[" + b",".join([b'{"text": "a"}'] * rows) + b"]"),
    ],
)
def test_rows_are_read_up_to_the_limit_and_refused_beyond(monkeypatch, name, file_of):
    monkeypatch.setattr(limits, "ROWS", 10)
    assert len(read_reviews(file_of(10), name).reviews) == 10
    with pytest.raises(Refusal, match="more than 10 rows"):
        read_reviews(file_of(12), name)


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("depth", [limits.JSON_DEPTH, 100_000])
def test_deep_json_is_refused(name, depth):
    record = b'{"text": "a", "more": ' + b"[" * depth + b"]" * depth + b"}\n"
    with pytest.raises(Refusal, match="nested more than 32"):
        read_reviews(record * 2 if name == "a.jsonl" else record, name)


@pytest.mark.parametrize(
    ("limit", "name", "data"),
    [("LINES", "a.csv", b"text\nhi" + b"\n" * 101), ("CELLS", "a.json", b"[[" + b"[]," * 30 + b"[]]]")],
)
def test_a_flood_of_nothing_is_refused(monkeypatch, limit, name, data):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(Refusal, match=f"more than 100 {limit.lower()}"):
        read_reviews(data, name)


PIECES = [
    "text",
    "likes",
    "song",
    ",",
    "\t",
    ";",
    '"',
    "\n",
    "\r",
    "{",
    "}",
    "[",
    "]",
    ":",
    '"text"',
    "1",
    "好",
    " ",
    "\0",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30), st.sampled_from(["a.csv", "a.txt", "a.json", "a.jsonl"]))
def test_any_jumble_is_read_or_refused(pieces, name):
    with suppress(Refusal):
        assert all(review.text.strip() for review in read_reviews("".join(pieces).encode(), name).reviews)
