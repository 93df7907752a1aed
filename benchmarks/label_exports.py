"""Time to export a campaign's labels, on made-up sentences in a scratch workspace.

Usage: python -m benchmarks.label_exports [--items 6000] [--annotators 4]
"""

import argparse
import time
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.harness import beside_label_studio, workspace
from corpus.files.writers import FORMATS, write_csv


def made_up_answers(items: int, annotators: int) -> bytes:
    rows = (
        [f"歌曲{item // 60}", f"第{item}盏路灯在雨里亮起来了", f"标注员{person}", item % 2, "2;5"]
        for item in range(items)
        for person in range(annotators)
    )
    return b"".join(write_csv(["song", "sentence", "annotator", "tip", "criteria"], rows))


def report(task: str, blocks: Callable[[], Iterator[bytes]]) -> None:
    times = []
    for _ in range(3):
        started = time.perf_counter()
        size = sum(map(len, blocks()))
        times.append(time.perf_counter() - started)
    print(f"{task:<16}{sorted(times)[1]:6.2f} s {size / 1024:8,.0f} kB", flush=True)
    beside_label_studio("export_s", sorted(times)[1])


def measure(items: int, annotators: int) -> None:
    from annotation.exchange.exports import TABLES, splits_archive
    from annotation.exchange.importing import submit_labels
    from annotation.exchange.label_files import read_labels
    from workspace import attempts
    from workspace.models import Person

    viewer = Person.objects.create(username="inspector", is_inspector=True)
    data, started = made_up_answers(items, annotators), time.perf_counter()
    attempts.run(submit_labels([read_labels(data, "answers.csv")], viewer, {}).pk)
    print(f"Imported {items * annotators:,} answers in {time.perf_counter() - started:.1f} s. Exports, median of 3:")

    def export(what: str, kind: str) -> Iterator[bytes]:
        return FORMATS[kind].write(*TABLES[what](viewer, None))

    for what in TABLES:
        for kind in FORMATS:
            report(f"{what} {kind}", partial(export, what, kind))
    report("splits zip", partial(splits_archive, viewer))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=6000)
    parser.add_argument("--annotators", type=int, default=4)
    options = parser.parse_args()
    with workspace():
        measure(options.items, options.annotators)


if __name__ == "__main__":
    main()
