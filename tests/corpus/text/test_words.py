import os
import subprocess
import sys
from pathlib import Path

from corpus.text.words import words


def test_words_are_simplified_lower_case_and_free_of_punctuation():
    assert words("我們喜歡，Jazz 音樂！") == ["我们", "喜欢", "jazz", "音乐"]


def test_a_text_of_punctuation_has_no_words():
    assert words("……！ ") == []


def test_jieba_loads_at_first_use_silently_and_leaves_no_file(tmp_path):
    script = (
        "import sys, corpus.text.clauses, corpus.text.likeness, corpus.text.words as w;"
        "assert not {'jieba', 'opencc'} & set(sys.modules); w.words('灯塔')"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[3],
        env={**os.environ, "TMPDIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert list(tmp_path.iterdir()) == []
