"""Server time for answering, the labelling page's script, and the agreement page, on made-up campaigns.

Usage: python -m benchmarks.labelling [--items 200000] [--crowd REVIEWS_FILE]

With --crowd, 50 annotators also answer every 2 s over HTTP on loopback, while that file is imported and ranked.
"""

import argparse
import io
import json
import random
import re
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.error import URLError
from urllib.parse import urlencode
from urllib.request import Request, urlopen
from wsgiref.util import setup_testing_defaults

from benchmarks.harness import CSRF, beside_label_studio, command, insert, serving, signed_in, workspace

SMALL, SENTENCES_A_SONG, ROUNDS = 5000, 200, 300
CROWD, CROWD_SECONDS, CROWD_PACE = 50, 60, 2.0


class Browser:
    """Does what the form's script does, in this process or, given a `server`, over HTTP."""

    def __init__(self, person: Any, campaign: Any = None, server: str = "") -> None:
        from django.core.wsgi import get_wsgi_application

        self.cookie = "; ".join(f"{name}={value}" for name, value in signed_in(person).cookies.items())
        self.application, self.server, self.campaign = get_wsgi_application(), server, campaign
        self.hand: list[int] = []

    def fetch(self, path: str, data: dict[str, Any] | None = None) -> bytes:
        body = urlencode(data or {}).encode()
        if self.server:
            headers = {"Cookie": self.cookie, "X-CSRFToken": CSRF, "HX-Request": "true"}
            with urlopen(Request(self.server + path, body or None, headers), timeout=30) as response:
                return response.read()
        environ = {"HTTP_COOKIE": self.cookie, "HTTP_X_CSRFTOKEN": CSRF, "wsgi.input": io.BytesIO(body)}
        environ["PATH_INFO"], _, environ["QUERY_STRING"] = path.partition("?")
        if data:
            form = "application/x-www-form-urlencoded"
            environ |= {"REQUEST_METHOD": "POST", "CONTENT_TYPE": form, "CONTENT_LENGTH": str(len(body))}
        setup_testing_defaults(environ)
        statuses = []
        response = self.application(environ, lambda status, headers: statuses.append(status))
        content = b"".join(response)
        response.close()
        assert statuses == ["200 OK"], (path, statuses)
        return content

    def answer(self) -> None:
        data: dict[str, Any] = {"action": "take"}
        if self.hand:
            said = {"action": "yes", "criteria": 2} if self.hand[0] % 3 == 0 else {"action": "no"}
            data = said | {"item": self.hand[0], "token": random.random(), "has": ",".join(map(str, self.hand))}
        self.hand = json.loads(self.fetch(f"/label/{self.campaign.pk}/send/", data))["hand"]


def build(size: int) -> tuple[Any, list[Any], dict[str, Any]]:
    """An inspector, the crowd, and campaigns: four unanswered, and one with four answers an item."""
    from annotation.campaigns import create_campaign
    from annotation.models import Answer, Item, Verdict
    from corpus.models import GENRES, Review, Sentence, Song
    from workspace.models import Person

    chance, genres, count = random.Random(0), list(GENRES), size // SENTENCES_A_SONG + 1
    inspector = Person.objects.create(username="inspector", is_inspector=True)
    people = Person.objects.bulk_create(Person(username=f"annotator{n}", is_annotator=True) for n in range(CROWD))
    Song.objects.bulk_create(Song(title=f"歌{n}", genre=genres[n % 5], lyrics="一行歌词\n" * 60) for n in range(count))
    places = [(n, 1 + n // SENTENCES_A_SONG) for n in range(1, size + 1)]
    text = "下班路上又听了一遍，路灯一盏一盏亮起来，想起很多年前的那个夏天"
    insert(Review(text=text, cleaned=text, is_cut=True), ["digest", "song_id"], places)
    wordings = ((n, song, n, "".join(chance.choices(text, k=12))) for n, song in places)
    insert(Sentence(start=10, end=22), ["review_id", "song_id", "fingerprint", "text"], wordings)

    def campaign(name: str, items: int, annotators: Sequence[Any], **fields: Any) -> Any:
        made = create_campaign(name, annotators, inspector)
        rows = ((n, song, n) for n, song in places[:items])
        insert(Item(campaign=made, wanted=made.answers_wanted, **fields), ["sentence_id", "song_id", "position"], rows)
        return made

    done = campaign("answered", size, people, answered=4, state=Item.State.AGREED)
    codes = {n: (chance.random() < 0.4) * (256 + 2 ** chance.randrange(8)) for n, _ in places}
    given = (
        (n, who.pk, c if chance.random() < 0.94 else 0) for n, c in codes.items() for who in chance.sample(people, 4)
    )
    rows = ((n, who, code > 0, code % 256, code) for n, who, code in given)
    insert(Answer(campaign=done), ["item_id", "person_id", "is_tip", "criteria", "blind_code"], rows)
    verdicts = ((n, n, code > 0, code % 256) for n, code in codes.items())
    insert(Verdict(source=Verdict.Source.UNANIMOUS), ["sentence_id", "item_id", "is_tip", "criteria"], verdicts)
    Item.objects.filter(pk__in=done.answers.filter(is_tip=False, item__verdicts__is_tip=True).values("item")).update(
        state=Item.State.SPLIT
    )
    sizes = {"small": (SMALL, people[:4]), "large": (size, people[:4]), "crowd": (size, people)}
    sizes["alone"] = (SMALL, people[:1])
    return inspector, people, {name: campaign(name, *rest) for name, rest in sizes.items()} | {"answered": done}


def milliseconds(action: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    started = clock()
    action()
    return 1000 * (clock() - started)


def script_bytes(browser: Browser, path: str) -> int:
    """Every script that the page loads, and those that they import, uncompressed."""
    waiting, sizes = re.findall(r'<script src="([^"]+)"', browser.fetch(path).decode()), {}
    for url in waiting:
        if url not in sizes:
            source = browser.fetch(url)
            sizes[url] = len(source)
            waiting += [f"/static/{name}" for name in re.findall(r'from "\./([^"]+)"', source.decode())]
    return sum(sizes.values())


def time_answers(people: list[Any], campaigns: dict[str, Any], size: int) -> None:
    """Four annotators take turns, so every fourth answer completes an item. The campaigns alternate."""
    browsers = {name: [Browser(person, campaigns[name]) for person in people[:4]] for name in ("small", "large")}
    browsers["alone"] = [Browser(people[0], campaigns["alone"])]
    times: dict[str, list[float]] = {name: [] for name in browsers}
    for _ in range(ROUNDS):
        for name, team in browsers.items():
            times[name] += [milliseconds(browser.answer) for browser in team]
    means = {name: statistics.mean(spent[20:]) for name, spent in times.items()}
    for name, items in [("small", SMALL), ("large", size)]:
        worst = statistics.quantiles(times[name][20:], n=20)[-1]
        print(f"Answer and get the next, {items:,} items: mean {means[name]:.1f} ms of CPU, p95 {worst:.1f} ms")
    beside_label_studio("answer_ms", means["small"])
    print(f"  the large campaign costs {means['large'] / means['small']:.2f}x the small")
    print(f"  with one annotator, whose every answer is a verdict: mean {means['alone']:.1f} ms")


def time_pages(inspector: Browser, annotator: Browser, campaigns: dict[str, Any], size: int) -> None:
    done, large = campaigns["answered"].pk, campaigns["large"].pk
    script = script_bytes(annotator, f"/label/{large}/") / 1000
    print(f"Script on the labelling page: {script:.0f} KB")
    beside_label_studio("script_kb", script)
    print(f"Pages at {size:,} items, median of 5:")
    for name, browser, path in [
        ("agreement, 4 answers each", inspector, f"/campaigns/{done}/agreement/"),
        ("campaign", inspector, f"/campaigns/{done}/"),
        ("campaigns", inspector, "/campaigns/"),
        ("inspection", inspector, "/inspect/"),
        ("data set", inspector, "/dataset/"),
        ("form", annotator, f"/label/{large}/"),
        ("my answers", annotator, f"/label/{done}/answers/"),
    ]:
        browser.fetch(path)
        wall, cpu = (
            statistics.median(milliseconds(lambda: browser.fetch(path), clock) for _ in range(5))  # noqa: B023
            for clock in (time.perf_counter, time.process_time)
        )
        print(f"  {name}: {wall:.0f} ms ({cpu:.0f} ms of CPU)")


def time_crowd(people: list[Any], campaign: Any, reviews: Path) -> None:
    from workspace.models import Job

    with serving() as server:
        command("import_reviews", reviews)
        while not Job.objects.filter(kind__startswith="ranking.", state=Job.State.RUNNING).exists():
            time.sleep(0.2)
        browsers = [Browser(person, campaign, server.url) for person in people]
        for browser in browsers:
            browser.answer()  # opens the form
        start, times, errors, busy = time.monotonic(), [], [], []

        def label(browser: Browser) -> None:
            due = start + random.uniform(0, CROWD_PACE)
            while due < start + CROWD_SECONDS:
                time.sleep(max(due - time.monotonic(), 0))
                try:
                    times.append(milliseconds(browser.answer, time.perf_counter))
                except (URLError, OSError) as error:
                    errors.append(error)
                due += CROWD_PACE

        with ThreadPoolExecutor(CROWD) as pool:
            labelling = [pool.submit(label, browser) for browser in browsers]
            while not all(one.done() for one in labelling):
                busy.append(Job.objects.filter(state=Job.State.RUNNING).exists())
                time.sleep(1)
    cuts = statistics.quantiles(times, n=20)
    print(f"{CROWD} annotators, {len(times):,} answers: {len(errors)} errors")
    print(f"  median {cuts[9]:.0f} ms, p95 {cuts[-1]:.0f} ms")
    print(f"  the file's jobs were running for {statistics.mean(busy):.0%} of that time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=200_000)
    parser.add_argument("--crowd", type=Path, metavar="REVIEWS_FILE")
    options = parser.parse_args()
    with workspace():
        from django.db import transaction

        with transaction.atomic():
            inspector, people, campaigns = build(options.items)
        time_answers(people, campaigns, options.items)
        time_pages(Browser(inspector), Browser(people[0]), campaigns, options.items)
        if options.crowd:
            time_crowd(people, campaigns["crowd"], options.crowd)


if __name__ == "__main__":
    main()
