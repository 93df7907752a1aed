"""Every page and API read over HTTP, the busiest writes, and every command from a cold start.

    python -m benchmarks.pages [DATA] [--keep FOLDER]

The workspace holds the sample, plus all of DATA's songs and MTips' labels if DATA is given. Building that takes a
while, so --keep leaves it in FOLDER for the next run. Pages about a song use the one with the most reviews.
"""

import argparse
import re
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import requests

from benchmarks.harness import beside_label_studio, command, serving, signed_in, workspace

ROUNDS, SLOWEST = 5, 12
IMPRESSIONS = ["想家", "雨天的街道", "跑步的时候听", "嗓音很干净", "毕业那年", "一个人过年"]


def build(data: Path | None) -> None:
    from annotation.campaigns import create_campaign
    from annotation.exchange.importing import submit_labels
    from annotation.exchange.label_files import read_labels
    from annotation.sampling import Selection, fill_campaign
    from corpus.files.reviews import read_reviews
    from corpus.importing.submitting import submit_reviews
    from retrieval.impressions import save_impression
    from retrieval.query import Query
    from tipsmith import sample
    from workspace.attempts import run_here
    from workspace.models import Job, Person, Role

    person, is_new = Person.objects.get_or_create(username="benchmark", **{f"is_{role}": True for role in Role})
    if is_new:
        sample.load(person)
        submit_labels([read_labels(b"song,sentence,annotator,tip\na,b,c,no", "answers.csv")], person, {})
        submit_reviews(read_reviews("雨停了，歌还没有停".encode(), "one.txt"), "one.txt", person)
    if is_new and data:
        submit_labels([read_labels((data / "mtips.xlsx").read_bytes(), "mtips.xlsx")], person, {})
        for path in sorted(data.glob("songs-*")):
            submit_reviews(read_reviews(path), path.name, person)
    run_here(Job.objects.all())
    if not person.seats.filter(campaign__name="benchmark").exists():
        fill_campaign(create_campaign("benchmark", [person], person), Selection("random", 5000), person)
        run_here(Job.objects.all())
        save_impression("benchmark", Query("想家"), person)


def addresses() -> Iterator[str]:
    """Every address with its arguments filled in. Those that only take a POST are passed over by the caller."""
    from django.urls import reverse

    from annotation.models import Campaign, Item
    from corpus.models import Import, Song
    from ranking.models import Tip
    from retrieval.models import Impression
    from tests.tipsmith.team import ADDRESSES
    from tipsmith.api.urls import ROUTES
    from workspace.models import Job

    song, imported = Song.objects.latest("review_count"), Import.objects.latest("reviews")
    rows = {
        **dict.fromkeys(["import", "id"], imported.pk),
        **dict.fromkeys(["format", "kind"], "csv"),
        "song": song.pk,
        "job": imported.job_id,
        "label_job": Job.objects.filter(kind="annotation.import").latest("pk").pk,
        "campaign": Campaign.objects.latest("pk").pk,
        "item": Item.objects.filter(state="split").latest("pk").pk,
        "tip": Tip.objects.latest("pk").pk,
        "impression": Impression.objects.latest("pk").pk,
    }
    for name, (_, *arguments) in ADDRESSES.items():
        yield reverse(name, args=[rows.get(argument, 0) for argument in arguments])
    for route in ROUTES:
        yield "/api/v1/" + re.sub(r"<\w+:(\w+)>", lambda found: str(rows.get(found[1], 0)), str(route.pattern))
    yield from [
        "/api/docs/",
        "/api/v1/schema/",
        "/search/?tab=songs",
        "/search/?method=exact",
        "/search/?method=doc2vec",
    ]


def timed(send: Callable[[int], requests.Response]) -> tuple[float, float] | None:
    """Milliseconds for the first request, and the median of the next few. None unless they succeed."""
    times = []
    for turn in range(ROUNDS + 1):
        started = time.perf_counter()
        response = send(turn)
        times.append(1000 * (time.perf_counter() - started))
        assert response.status_code != 500, response.url
        if not response.ok:
            return None
    return times[0], statistics.median(times[1:])


def time_requests() -> None:
    from corpus.models import Song
    from workspace.models import Person
    from workspace.people import issue_token

    person = Person.objects.get(username="benchmark")
    session, song = signed_in(person), Song.objects.latest("review_count")
    session.headers["Authorization"] = f"Bearer {issue_token(person, 'benchmark', False, person)}"
    with serving("--no-workers") as server:
        session.get(f"{server.url}/desk/")
        print(f"Idle web process before the first search: {server.web_megabytes():.0f} MB")
        beside_label_studio("idle_mb", server.web_megabytes())

        def get(path: str, turn: int) -> requests.Response:
            return session.get(server.url + path, params={"q": IMPRESSIONS[turn]} if "search" in path else None)

        def post(path: str, body: dict[str, Any], turn: int) -> requests.Response:
            return session.post(server.url + path, **body)

        def decide(turn: int) -> requests.Response:
            tip = song.tips.filter(state="proposed").earliest("position")
            form = {
                "tip": tip.pk,
                "revision": tip.revision,
                "place": 1,
                "action": "too_similar" if turn % 2 else "approved",
            }
            return session.post(f"{server.url}/desk/{song.pk}/act/", form, headers={"HX-Request": "true"})

        times = {path: timed(partial(get, path)) for path in addresses()}
        times["POST a decision on the desk"] = timed(decide)
        times["POST undo by the API"] = timed(partial(post, f"/api/v1/songs/{song.pk}/tips/undo/", {}))
    measured = sorted(((*reversed(found), path) for path, found in times.items() if found), reverse=True)
    print(
        f"{len(measured)} addresses; the median takes {statistics.median(row[0] for row in measured):.0f} ms. Slowest:"
    )
    for median, first, path in measured[:SLOWEST]:
        print(f"  {median:6.0f} ms ({first:6.0f} the first time)  {path}")
    print(
        "Slowest the first time:",
        ", ".join(f"{p} {ms:.0f} ms" for _, ms, p in sorted(measured, key=lambda r: -r[1])[:5]),
    )


def time_commands(folder: Path) -> None:
    (reviews := folder / "few.txt").write_text(f"前奏像第{time.time_ns()}场雨\n他的嗓音像冬夜里的一杯温水")
    (answers := folder / "answers.csv").write_text("song,sentence,annotator,tip\na,b,c,no\na,b,d,yes")
    (backup := folder / "backup").unlink(missing_ok=True)
    for arguments in [
        ["tips", "--help"],
        ["agreement", answers],
        ["tips", reviews],
        ["import_reviews", reviews],
        ["import_reviews", reviews, "--wait"],
        ["search", "想家"],
        ["backup", backup],
    ]:
        seconds, megabytes = command(*arguments)
        print(f"  {seconds:6.2f} s {megabytes:6.0f} MB  tipsmith", *(getattr(word, "name", word) for word in arguments))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    with workspace(options.keep) as folder:
        from corpus.models import Review, Sentence, Song

        build(options.data)
        print(", ".join(f"{model.objects.count():,} {model.__name__.lower()}s" for model in (Song, Review, Sentence)))
        time_requests()
        time_commands(folder)


if __name__ == "__main__":
    main()
