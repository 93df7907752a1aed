"""nDCG@20 of search by impression: the default beside the paper's methods, and what 30 marks add.

python -m benchmarks.search_quality DATA/impressions DATA/songs-deep.jsonl.gz DATA/songs-wide.jsonl.gz
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline

from corpus.encoder.folder import Card
from corpus.encoder.network import Network
from corpus.encoder.runtime import Runtime
from corpus.encoder.sources import read_lines, read_songs
from corpus.text.words import words
from retrieval.engine.doc2vec import DIMENSIONS, Doc2Vec, train_doc2vec
from retrieval.engine.encoder import STARTER, SentenceEncoder
from retrieval.engine.feedback import refine
from retrieval.engine.method import Method, unit
from retrieval.engine.training_text import Sentence, training_sentences

TOP = 20
MARKS = 30
FUSED_SHARES = (0.1, 0.3)  # of TTA-Doc2Vec in the score


def ndcg(scores: np.ndarray, relevant: np.ndarray) -> float:
    """nDCG@20 with binary gains."""
    discounts = 1 / np.log2(np.arange(2, TOP + 2))
    best = np.argsort(-scores, kind="stable")[:TOP]
    return float(relevant[best] @ discounts[: len(best)] / discounts[: relevant.sum()].sum())


@dataclass(frozen=True)
class Judgements:
    sentences: list[str]
    queries: list[str]  # the short forms, then their phrases
    relevant: np.ndarray  # (queries, sentences)

    @classmethod
    def read(cls, folder: Path) -> "Judgements":
        sentences, queries = (
            [json.loads(line) for line in read_lines(folder / f"{name}.jsonl")] for name in ("sentences", "queries")
        )
        relevant = [np.isin([sentence["id"] for sentence in sentences], query["relevant"]) for query in queries]
        return cls(
            [sentence["text"] for sentence in sentences],
            [query[form] for form in ("query", "phrase") for query in queries],
            np.array(relevant * 2),
        )

    def candidates(self, query: int) -> np.ndarray:
        """As in the paper, a sentence that contains the query is not ranked."""
        return np.flatnonzero([self.queries[query] not in sentence for sentence in self.sentences])

    def measure(self, scores: np.ndarray) -> np.ndarray:
        """nDCG@20 for each query, given a score for each query and sentence."""
        kept = map(self.candidates, range(len(self.queries)))
        return np.array([ndcg(scores[query, rows], self.relevant[query, rows]) for query, rows in enumerate(kept)])

    def scores(self, method: Method) -> np.ndarray:
        return method.queries(self.queries) @ method.sentences(self.sentences).T


def bm25(judged: Judgements, k1: float = 1.2, b: float = 0.75) -> np.ndarray:
    counter = CountVectorizer(analyzer=words, dtype=np.float32)
    counts = counter.fit_transform(judged.sentences).toarray()
    holders, lengths = (counts > 0).sum(axis=0), counts.sum(axis=1, keepdims=True)
    rarity = np.log1p((len(counts) - holders + 0.5) / (holders + 0.5))
    weights = rarity * counts * (k1 + 1) / (counts + k1 * (1 - b + b * lengths / lengths.mean()))
    return counter.transform(judged.queries) @ weights.T


def lsi(judged: Judgements, training: list[Sentence]) -> np.ndarray:
    model = make_pipeline(TfidfVectorizer(analyzer=words, min_df=5), TruncatedSVD(DIMENSIONS, random_state=0))
    model.fit([sentence.text for sentence in training])
    return unit(model.transform(judged.queries)) @ unit(model.transform(judged.sentences)).T


def off_the_shelf(judged: Judgements, base: str) -> np.ndarray:
    runtime = Runtime.of(Network(Card(base, rank=0)))
    queries, sentences = (unit(runtime.pooled(texts)[0]) for texts in (judged.queries, judged.sentences))
    centre = sentences.mean(axis=0)
    return unit(queries - centre) @ unit(sentences - centre).T


def with_marks(judged: Judgements, method: Method, rounds: int) -> Iterator[tuple[float, float]]:
    """Unrefined and refined nDCG@20 on the unmarked sentences, when each round marks the best that are on show."""
    every_sentence = method.sentences(judged.sentences)
    for number, query in enumerate(method.queries(judged.queries)):
        rows = judged.candidates(number)
        vectors, relevant = every_sentence[rows], judged.relevant[number, rows]
        marked, refined = np.zeros(len(rows), dtype=bool), query
        for _ in range(rounds):
            marked[np.argsort(np.where(marked, np.inf, -vectors @ refined))[: MARKS // rounds]] = True
            refined = refine(query, vectors[marked & relevant], vectors[marked & ~relevant])
        rest, wanted = vectors[~marked], relevant[~marked]
        yield ndcg(rest @ query, wanted), ndcg(rest @ refined, wanted)


def show(name: str, figures: np.ndarray) -> None:
    short, phrases = figures.reshape(2, -1)
    error = short.std(ddof=1) / np.sqrt(len(short))
    print(f"{name:<44}{short.mean():>7.3f}{phrases.mean():>9.3f}{error:>7.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("judgements", type=Path, help="a folder with queries.jsonl and sentences.jsonl")
    parser.add_argument("reviews", type=Path, nargs="*", help="files to train on; without any, only the encoder is run")
    parser.add_argument("--encoder", type=Path, default=STARTER, help="a model folder (the starter)")
    options = parser.parse_args()
    judged = Judgements.read(options.judgements)
    print(f"{'nDCG@20':<44}{'short':>7}{'phrases':>9}{'s.e.':>7}")
    with TemporaryDirectory() as scratch:
        encoder = SentenceEncoder(Runtime.open(options.encoder, Path(scratch)))
        default = judged.scores(encoder)
        show("Adapted encoder (the default)", judged.measure(default))
        for rounds in (1, 3, MARKS):
            before, after = np.array(list(with_marks(judged, encoder, rounds))).T
            show(f"  unmarked after {rounds} x {MARKS // rounds} marks, unrefined", before)
            show("    gain from refining", after - before)
        if not options.reviews:
            return
        show("Its base model, centred", judged.measure(off_the_shelf(judged, encoder.runtime.card.base)))
        training = training_sentences(read_songs(options.reviews), judged.sentences)
        train_doc2vec(((sentence.song, sentence.text) for sentence in training), Path(scratch) / "songs")
        topical = judged.scores(Doc2Vec(Path(scratch) / "songs"))
        for share in FUSED_SHARES:
            show(f"Default fused with {share:.0%} TTA-Doc2Vec", judged.measure((1 - share) * default + share * topical))
        show("TTA-Doc2Vec", judged.measure(topical))
        train_doc2vec(enumerate(sentence.text for sentence in training), Path(scratch) / "plain")
        show("Plain Doc2Vec", judged.measure(judged.scores(Doc2Vec(Path(scratch) / "plain"))))
    show("LSI", judged.measure(lsi(judged, training)))
    show("BM25", judged.measure(bm25(judged)))
    chance = np.random.default_rng(0)
    show("Random, mean of 50", np.mean([judged.measure(chance.random(default.shape)) for _ in range(50)], axis=0))
    print(f"Trained on {len(training):,} sentences; s.e. is the standard error over the short queries.")


if __name__ == "__main__":
    main()
