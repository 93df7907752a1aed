"""Search at scale: over HTTP on a million sentences, and the index alone on 12 million synthetic vectors.

    python -m benchmarks.search_scale DATA/songs-wide.jsonl.gz

Only `--real` sentences are real and encoded. The rest are padding: one in ten repeats a real sentence, and the others
join halves of two, with a blend of their vectors and some noise. Every request has words that the server has not seen.
Recall is the share of the index's top 20 that exact search on the unquantised vectors would also return.
"""

import argparse
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import insert, serving, signed_in, workspace
from corpus.files.reviews import read_reviews
from corpus.text.clauses import cut_at_marks
from corpus.text.cleaning import clean, fingerprint
from retrieval.engine.index import VectorIndex, pack
from retrieval.engine.method import unit

TOP, QUERIES, SONGS, BLOCK = 20, 60, 5_000, 16_384
CHANCE = np.random.default_rng(0)
SEARCHES = {
    "no filter": {},
    "hide my words": {"exclude_literal": "on"},
    "a genre (a fifth)": {"genre": "rock"},
    "likes >= 10, genre, hide my words": {"genre": "rock", "likes": 10, "exclude_literal": "on"},
    "the largest song": {"song": 1},
    "a singer": {"singer": "歌手17"},
    "approved tips": {"tip": "approved"},
    "not yet on a desk": {"tip": "none"},
    "30 marks": {"fit": " ".join(map(str, range(1, 11))), "unfit": " ".join(map(str, range(11, 31)))},
    "songs tab": {"tab": "songs"},
    "exact text, one character": {"method": "exact"},
    "TTA-Doc2Vec": {"method": "doc2vec"},
}


def blends(pool: np.ndarray, first: np.ndarray, second: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Ids from 1 and their vectors, a block at a time. Where `first` and `second` agree, it is a true copy."""
    noise = CHANCE.standard_normal((4 * BLOCK, pool.shape[1]), np.float32) * np.float32(0.3 / np.sqrt(pool.shape[1]))
    for start in range(0, len(first), BLOCK):
        one, other = first[start : start + BLOCK], second[start : start + BLOCK]
        added = 0.6 * pool[other] + noise[CHANCE.integers(3 * BLOCK) :][: len(one)]
        added[one == other] = 0
        yield np.arange(start, start + len(one)) + 1, unit(pool[one] + added)


def best_scores(scores: np.ndarray) -> np.ndarray:
    """Each query's (row's) top scores, in no order."""
    return np.partition(scores, -TOP, axis=1)[:, -TOP:]


def insert_columns(model: type, count: int, **columns: Iterable) -> None:
    insert(model(), ["id", *columns], zip(range(1, count + 1), *columns.values(), strict=True))


def store_text(real: list[str], first: np.ndarray, second: np.ndarray) -> list[int]:
    """Songs of very unequal sizes, their sentences, and ten tips for each. Returns the sentences' fingerprints."""
    from corpus.models import GENRES, Review, Sentence, Song, digest_of
    from ranking.models import Tip

    count, numbers = len(first), range(1, len(first) + 1)
    pairs = zip(first.tolist(), second.tolist(), strict=True)
    texts = [real[a][: len(real[a]) // 2] + real[b][len(real[b]) // 2 :] for a, b in pairs]
    prints = [digest_of(fingerprint(text)) for text in texts]
    weights = 1 / np.arange(1, SONGS + 1)
    songs = np.sort(CHANCE.choice(SONGS, count, p=weights / weights.sum())) + 1
    ranks, song_ids = range(SONGS), songs.tolist()
    names = {"title": [f"歌曲{n}" for n in ranks], "singer": [f"歌手{n % 500}" for n in ranks]}
    insert_columns(Song, SONGS, genre=[list(GENRES)[n % 5] for n in ranks], **names)
    likes = (CHANCE.zipf(1.5, count) - 1).clip(max=10**6).tolist()
    whole = [f"{text}，{real[n % len(real)]}" for n, text in enumerate(texts)]
    cut = {"cleaned": whole, "is_cut": [True] * count}
    insert_columns(Review, count, song_id=song_ids, text=whole, digest=numbers, likes=likes, **cut)
    span = {"start": [0] * count, "end": map(len, texts)}
    insert_columns(Sentence, count, song_id=song_ids, review_id=numbers, text=texts, fingerprint=prints, **span)
    leading = np.flatnonzero(np.arange(count) - np.searchsorted(songs, songs) < 10).tolist()
    Tip.objects.bulk_create(
        [
            Tip(song_id=song_ids[n], sentence_id=n + 1, fingerprint=prints[n], text=texts[n], position=n,
                state=["approved", "proposed"][n % 2])
            for n in leading
        ],
        ignore_conflicts=True,
    )  # fmt: skip
    return prints


def build_workspace(real: list[str], count: int, queries: list[str], scratch: Path) -> np.ndarray:
    """Returns the default method's exact score for each query and sentence."""
    from django.conf import settings
    from django.db import transaction

    from corpus.encoder.folder import digest
    from retrieval import indexing, methods
    from retrieval.engine.doc2vec import train_doc2vec
    from workspace import versions

    first, second = CHANCE.integers(len(real), size=(2, count))
    first[: len(real)] = np.arange(len(real))
    copies = (np.arange(count) < len(real)) | (CHANCE.random(count) < 0.1)
    second[copies] = first[copies]
    with transaction.atomic():
        prints = store_text(real, first, second)
    train_doc2vec(enumerate(real), scratch / "doc2vec")
    for kind, folder in [("doc2vec", scratch / "doc2vec"), ("meaning", settings.STARTERS["encoder"])]:
        version = versions.add(kind, folder, {"digest": digest(folder)})
        model, exact = methods.for_sentences(version), []
        asked = model.queries(queries)
        with transaction.atomic():
            for ids, vectors in blends(model.sentences(real), first, second):
                exact.append(asked @ vectors.T)
                for part in np.array_split(np.arange(len(ids)), BLOCK // indexing.SENTENCES_A_CHUNK):
                    indexing.store_chunk(version, ids[part[0]] - 1, ids[part], prints[ids[part[-1]] - 1], vectors[part])
            versions.promote(version)
    return np.hstack(exact)


def recall_of(address: dict, queries: list[str], exact: np.ndarray) -> float:
    from retrieval.forms import SearchForm
    from retrieval.matching import matches_for

    shares = []
    for words, scores in zip(queries, exact, strict=True):
        matches = matches_for(SearchForm(address | {"q": words}).query(), TOP)
        bar = best_scores(scores[None, matches.allowed[1:]]).min()
        shares.append(np.count_nonzero(scores[matches.best(TOP)[0] - 1] >= bar - 1e-6) / TOP)
    return float(np.mean(shares))


def over_http(options: argparse.Namespace, scratch: Path) -> None:
    from workspace.models import Person

    reviews = [review.text for review in read_reviews(options.reviews).reviews]
    sentences = [cut.text for n in CHANCE.permutation(len(reviews)) for cut in cut_at_marks(clean(reviews[n]))]
    real = sentences[: options.real]
    unseen = list(dict.fromkeys(text for text in sentences[options.real :] if 2 <= len(text) <= 12))
    queries = unseen[:QUERIES]
    exact = build_workspace(real, options.sentences, queries, scratch)

    print(f"{options.sentences:,} sentences ({len(real):,} real), {QUERIES} requests a row")
    session = signed_in(Person.objects.create(username="benchmark", is_curator=True, is_admin=True))
    with serving("--no-workers") as server:

        def milliseconds(address: dict) -> float:
            started = time.perf_counter()
            page = session.get(f"{server.url}/search/results/", params=address).text
            assert "search-tabs" in page, page
            return (time.perf_counter() - started) * 1000

        def memory() -> str:
            return f"{server.web_megabytes():,.0f} MB"

        print(f"before any search {memory()}; the first search takes {milliseconds({'q': '你好'}) / 1000:.1f} s")
        print(f"{'':36}{'median':>8}{'p95 ms':>8}{'recall':>8}{'web RSS':>10}")
        for row, (name, address) in enumerate(SEARCHES.items(), 1):
            milliseconds(address | {"q": "你好"})
            length = 1 if address.get("method") == "exact" else None
            times = [milliseconds(address | {"q": words[:length]}) for words in unseen[row * QUERIES :][:QUERIES]]
            plain = not address.keys() & {"method", "tab", "fit"}
            recall = f"{recall_of(address, queries, exact):.3f}" if plain else ""
            print(f"{name:36}{np.median(times):8.0f}{np.percentile(times, 95):8.0f}{recall:>8}{memory():>10}")


def index_alone(count: int, scratch: Path, dimensions: int = 256) -> None:
    """Blends of 200,000 Gaussian vectors whose spread falls off along their axes, as embeddings' does."""
    rotation = np.linalg.qr(CHANCE.standard_normal((dimensions, dimensions)))[0]
    pool = unit(
        CHANCE.standard_normal((200_000 + QUERIES, dimensions)) / np.sqrt(np.arange(dimensions) + 10) @ rotation
    )
    queries, pool = pool[:QUERIES], pool[QUERIES:]
    filters = {"no filter": np.ones(count + 1, bool), "a fifth": CHANCE.random(count + 1) < 0.2}
    index, exact, building = VectorIndex(dimensions, scratch), np.empty((QUERIES, count), np.float32), 0.0
    for ids, vectors in blends(pool, *CHANCE.integers(len(pool), size=(2, count), dtype=np.int32)):
        exact[:, ids[0] - 1 : ids[-1]] = queries @ vectors.T
        packed, started = pack(ids, vectors), time.perf_counter()
        index.extend(packed)
        building += time.perf_counter() - started

    print(f"\nThe index alone, {count:,} synthetic vectors of {dimensions} dimensions, built in {building:.0f} s")
    for name, allowed in filters.items():
        times, shares = [], []
        for query, scores in zip(queries, exact, strict=True):
            started = time.perf_counter()
            ids, _ = index.search(query, TOP, allowed)
            times.append((time.perf_counter() - started) * 1000)
            shares.append(np.mean(scores[ids - 1] >= best_scores(scores[None, allowed[1:]]).min() - 1e-6))
        print(f"{name:36}{np.median(times):8.0f}{np.percentile(times, 95):8.0f}{np.mean(shares):8.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reviews", type=Path)
    parser.add_argument("--real", type=int, default=20_000)
    parser.add_argument("--sentences", type=int, default=1_000_000, help="0 skips this part")
    parser.add_argument("--synthetic", type=int, default=12_000_000, help="0 skips this part")
    options = parser.parse_args()
    with workspace() as scratch:
        if options.sentences:
            over_http(options, scratch)
        if options.synthetic:
            index_alone(options.synthetic, scratch)


if __name__ == "__main__":
    main()
