"""Time and peak memory of reading and importing made-up reviews, and how long another writer waits meanwhile.

Usage: python -m benchmarks.importing [--sizes 100000 1000000] [--formats csv jsonl xlsx]
"""

import argparse
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from corpus.files.writers import FORMATS

REVIEWS_A_SONG = 500
HEADER = ["song_id", "song", "singer", "nickname", "text", "likes"]
READ = "import sys, pathlib, corpus.files.reviews as r; r.read_reviews(pathlib.Path(sys.argv[1]))"


def made_up_rows(count: int) -> Iterator[list[object]]:
    """Reviews of about 40 characters, some with an emoji, which makes Python's copy of a whole file twice as large."""
    chance = random.Random(0)
    characters = "的一是不了在人有我他这个们中来上大为和你歌听雨夜风光心想时候回忆，。"
    for number in range(count):
        song = number // REVIEWS_A_SONG
        text = "".join(chance.choices(characters, k=chance.randint(8, 72))) + "🙂" * (number % 20 == 0)
        yield [f"s{song}", f"歌曲{song}", f"歌手{song % 97}", f"听众{number}", text, int(chance.paretovariate(1)) - 1]


def measure(arguments: list[str], data: Path, probe: bool = False) -> str:
    """Run Python with these arguments. With `probe`, take the database's write lock five times a second."""
    started, waits = time.perf_counter(), []
    environment = os.environ | {"TIPSMITH_DATA": str(data)}
    child = subprocess.Popen(
        [sys.executable, *arguments], env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while not (ended := os.wait4(child.pid, os.WNOHANG if probe else 0))[0]:
        time.sleep(0.2)
        with closing(sqlite3.connect(data / "tipsmith.sqlite3", timeout=60)) as database:
            asked = time.perf_counter()
            database.execute("BEGIN IMMEDIATE")
            waits.append(time.perf_counter() - asked)
    _, status, usage = ended
    if status:
        raise SystemExit(f"Failed: {' '.join(arguments)}")
    line = f"{time.perf_counter() - started:6.1f} s  {usage.ru_utime + usage.ru_stime:6.1f} s CPU"
    line += f"  {usage.ru_maxrss / 1024:5.0f} MB"
    if waits:
        line += (
            f"  writer waited: median {sorted(waits)[len(waits) // 2] * 1000:.0f} ms, most {max(waits) * 1000:.0f} ms"
        )
    return line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS), help="the first is imported")
    options = parser.parse_args()
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            data = Path(folder, "data")
            files = [Path(folder, f"reviews.{kind}") for kind in options.formats]
            for kind, path in zip(options.formats, files, strict=True):
                with path.open("wb") as file:
                    file.writelines(FORMATS[kind].write(HEADER, made_up_rows(size)))
                task = f"read {kind}, {path.stat().st_size / 2**20:.0f} MB"
                print(f"{size:>9,}  {task:<20}{measure(['-c', READ, str(path)], data)}", flush=True)
            (warm_up := Path(folder, "first.txt")).write_text("This review sets the workspace up.")
            measure(["-m", "tipsmith", "import_reviews", str(warm_up)], data)
            for task in ["import", "import again"]:
                line = measure(["-m", "tipsmith", "import_reviews", str(files[0])], data, probe=True)
                print(f"{size:>9,}  {task:<20}{line}", flush=True)


if __name__ == "__main__":
    main()
