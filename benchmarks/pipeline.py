"""Raw reviews to tips: speed beside the paper's pipeline, memory, and what the cascade loses.

    python -m benchmarks.pipeline DATA/songs-deep.jsonl.gz --yardstick YARDSTICKS/paper_pipeline.py

Songs of about 1,000 reviews are timed with the models loaded, as the yardstick is. A big song is timed as the whole
`tips` command, start-up and reading the file included, against the yardstick's rate.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from benchmarks.harness import command, workspace
from corpus.files.reviews import ReviewRow, read_reviews
from ranking.engine.reader import Reader
from ranking.engine.reviews import prepared
from ranking.engine.selection import Selection
from ranking.engine.settings import Settings

Song = Sequence[ReviewRow]

ORDINARY, BIG = range(700, 2000), 30_000
ADDED = 100
# A child inherits its parent's peak memory, so a small process stands between this one and the command.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def top_ten(reader: Reader, song: Song, settings: Settings) -> tuple[set[str], set[str]]:
    """The song's tips, and the pool that they were picked from."""
    reviews = prepared((key, row.text, row.likes, False) for key, row in enumerate(song))
    pool = reader.pipeline(settings, song[0].song.title, song[0].song.singer).rank(reviews, len(song)).pool
    return {pool[pick.index].text for pick in Selection(pool, settings).pick(10)}, {one.text for one in pool}


def survival(reader: Reader, songs: Sequence[Song]) -> str:
    shortlisted, same = [], []
    for song in songs:
        (tips, pool), (best, _) = top_ten(reader, song, Settings()), top_ten(reader, song, Settings(thorough=True))
        if best:
            shortlisted.append(10 * len(best & pool) / len(best))
            same.append(10 * len(best & tips) / len(best))
    return f"of the full run's top 10, {fmean(shortlisted):.1f} pass the screen and {fmean(same):.1f} are tips again"


def written(songs: Sequence[Song], path: Path) -> str:
    with path.open("w", encoding="utf-8") as file:
        for row in (row for song in songs for row in song):
            values = {"song_id": row.song.song_id, "song": row.song.title, "text": row.text, "likes": row.likes}
            print(json.dumps(values), file=file)
    return str(path)


def seconds_to_rank(reviews: Song, path: Path) -> float:
    """Import the reviews, and time the job that ranks their song."""
    from ranking.scheduling import RANK
    from workspace.attempts import run_here
    from workspace.models import Job

    command("import_reviews", written([reviews], path))
    started = time.perf_counter()
    run_here(Job.objects.filter(kind=RANK))
    return time.perf_counter() - started


def measure(options: argparse.Namespace, scratch: Path) -> None:
    from django.conf import settings

    from ranking.scoring import reader_in

    songs = list(read_reviews(options.songs).by_song().values())
    ordinary = [song for song in songs if len(song) in ORDINARY]
    big = sorted((song for song in songs if len(song) >= BIG), key=len)
    timed, path = ordinary[-options.timed :], scratch / "reviews.jsonl"
    yardstick = subprocess.check_output([sys.executable, options.yardstick, written(timed, path)], text=True)
    paper = json.loads(yardstick.splitlines()[-1])["reviews_per_second"]
    print(f"The paper's pipeline: {paper:.1f} reviews/s")

    def speed(reviews: int, seconds: float) -> str:
        return f"{seconds:.1f} s, {reviews / seconds:,.0f} reviews/s, {reviews / seconds / paper:.0f}x"

    reader = reader_in(settings.STARTERS["style"])
    top_ten(reader, ordinary[0][:100], Settings())
    started = time.perf_counter()
    for song in timed:
        top_ten(reader, song, Settings())
    print(f"The same {len(timed)} songs: {speed(sum(map(len, timed)), time.perf_counter() - started)}")
    print(f"Over {len(ordinary)} such songs: {survival(reader, ordinary)}")
    command("tips", written([timed[0][:20]], path))
    print("Cold start, 20 reviews: {:.1f} s, {:.0f} MB".format(*command("tips", str(path))))
    for song in big:
        seconds, megabytes = command("tips", written([song], path))
        print(f"{len(song):,} reviews: {speed(len(song), seconds)}, {megabytes:.0f} MB")
        if options.full_big:
            print(f"    {survival(reader, [song])}")
    if big:
        print(f"The worker on the biggest song: {seconds_to_rank(big[-1][:-ADDED], path):.1f} s")
        print(f"    and after {ADDED} more reviews: {seconds_to_rank(big[-1][-ADDED:], path):.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("songs", type=Path)
    parser.add_argument("--yardstick", required=True)
    parser.add_argument("--timed", type=int, default=3, help="songs to time side by side")
    parser.add_argument("--full-big", action="store_true", help="also run the big songs without the cascade; slow")
    options = parser.parse_args()
    with workspace() as scratch:
        measure(options, scratch)


if __name__ == "__main__":
    main()
