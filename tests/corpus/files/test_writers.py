import io
from itertools import count

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from corpus.files.reviews import Choices, read_reviews
from corpus.files.writers import FORMATS

HEADER = ["song", "text", "likes"]
FORMULAS = ["=1+1", "+1", "-_-", "@某人", "\t=1", "'=1", "{=SUM(1)}", "http://example.invalid/"]


def written(kind, texts):
    return b"".join(FORMATS[kind].write(HEADER, [["007", text, 3] for text in texts]))


@pytest.mark.parametrize("kind", FORMATS)
@given(st.lists(st.text("雨夜 a1,;\t\n\"'=-<&🙂", min_size=1).filter(str.strip), min_size=1, max_size=5))
@example([*FORMULAS, "_x000D_", "a\x03b\x1b", "<r>粗体</r>", "text"])
def test_what_is_written_reads_back_the_same(kind, texts):
    reading = read_reviews(written(kind, texts), f"a.{kind}", Choices(as_sentences=True))
    assert [(row.song.title, row.text, row.likes) for row in reading.reviews] == [("007", text, 3) for text in texts]


def test_chinese_is_written_readably_and_csv_is_marked_for_excel():
    assert written("csv", ["雨夜"]) == "\ufeffsong,text,likes\r\n007,雨夜,3\r\n".encode()
    assert written("jsonl", ["雨夜"]) == '{"song": "007", "text": "雨夜", "likes": 3}\n'.encode()


def test_a_formula_stays_text_in_a_spreadsheet():
    sheet = openpyxl.load_workbook(io.BytesIO(written("xlsx", FORMULAS))).active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["B"][1:]] == [
        (f, "s", None) for f in FORMULAS
    ]
    lines = written("csv", FORMULAS[:5]).decode().splitlines()[1:]
    assert lines == [f"007,'{formula},3" for formula in FORMULAS[:5]]


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_text_formats_stream(kind):
    blocks = FORMATS[kind].write(HEADER, (["歌", "雨夜", likes] for likes in count()))
    assert "雨夜" in (next(blocks) + next(blocks)).decode()
