"""The vectors that the encoder is taught to give, worked out in closed form from larger, frozen encoders.

Once their features are whitened, the sum of an impression's examples is its ridge-regression probe. So a query's
vector is that sum, and a sentence's vector is its features, both kept to the directions that the probes use most.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from corpus.text.language import language_of
from corpus.text.words import words
from retrieval.engine.doc2vec import function_words
from retrieval.engine.method import unit
from retrieval.engine.training_impressions import Impression

Reader = Callable[[Sequence[str]], np.ndarray]  # a frozen encoder

RIDGE = 1e-3  # for features of unit length
ENOUGH_EXAMPLES = 16  # an impression with fewer has less say in the choice of directions
WELL_KNOWN = 8  # examples
KINSHIP = 0.5  # how much an impression borrows from similar ones
UNRELATED = 0.1  # the cosine under which it borrows nothing
FEWEST_USES = 4  # of a word that is taught as a query
WORD_WEIGHT = 0.3
NEIGHBOURS = 30
NEIGHBOUR_WEIGHT = 0.5


@dataclass(frozen=True)
class Targets:
    sentences: dict[str, np.ndarray]
    queries: dict[str, np.ndarray]  # for well-known impressions
    minor_queries: dict[str, np.ndarray]  # rare tags, and common words


def targets(
    impressions: Sequence[Impression], sentences: Sequence[str], chinese: Reader, multilingual: Reader, dimensions: int
) -> Targets:
    """A unit vector for each sentence and example, each impression's queries, and each common word as a query."""
    real = list(dict.fromkeys([*sentences, *(text for one in impressions for text in one.real)]))
    written = [text for one in impressions for text in one.written]
    topics = _word_impressions(real, {query for one in impressions for query in one.queries})
    everything = [*impressions, *topics]
    names = [query for one in everything for query in one.queries]
    features = _Features(real, [*written, *names], chinese, multilingual)

    # Model-written sentences have a manner of their own, and so have bare names. Neither is part of an impression.
    # Its name then counts as one more example.
    manner, bareness = features.of(written).mean(axis=0), features.of(names).mean(axis=0)
    probes = unit(
        np.array(
            [
                features.of(one.real).sum(axis=0)
                + (features.of(one.written) - manner).sum(axis=0)
                + unit((features.of(one.queries) - bareness).sum(axis=0))
                for one in everything
            ]
        )
        @ features.whitening
    )
    trust = np.sqrt(np.minimum(1, [one.examples / ENOUGH_EXAMPLES for one in everything]), dtype=np.float32)
    trust[len(impressions) :] *= WORD_WEIGHT
    probes = _with_kin(probes, trust, len(impressions))
    directions = np.linalg.eigh(_spread(probes * trust[:, None])).eigenvectors[:, -dimensions:]
    vectors = unit(features.of(real + written) @ (features.whitening @ directions))
    probes = _with_neighbours(unit(probes @ directions), vectors[: len(real)])

    asked = defaultdict(list)
    for one, probe in zip(everything, probes, strict=True):
        for query in one.queries:
            asked[query].append(probe)
    queries = {query: unit(np.sum(found, axis=0)) for query, found in asked.items()}
    well_known = {query for one in impressions if one.examples >= WELL_KNOWN for query in one.queries}
    return Targets(
        dict(zip(real + written, vectors, strict=True)),
        {query: vector for query, vector in queries.items() if query in well_known},
        {query: vector for query, vector in queries.items() if query not in well_known},
    )


class _Features:
    """What both frozen encoders make of each text, standardised over the real Chinese sentences."""

    def __init__(self, real: list[str], others: list[str], chinese: Reader, multilingual: Reader) -> None:
        texts = list(dict.fromkeys(real + others))
        self.rows = {text: row for row, text in enumerate(texts)}
        readable = np.array([language_of(text) == "zh" for text in texts])
        usual = readable & (np.arange(len(texts)) < len(real))
        shared = _standardised(multilingual(texts), usual)
        own = _standardised(chinese([texts[row] for row in np.flatnonzero(readable)]), usual[readable])
        # For other languages, the Chinese encoder's features are predicted from the multilingual one's.
        filled = shared @ np.linalg.solve(_spread(shared[readable]), shared[readable].T @ own / len(own))
        filled[readable] = own
        self.values = unit(np.hstack([filled, shared]))
        variances, axes = np.linalg.eigh(_spread(self.values[usual]))
        self.whitening = axes / np.sqrt(variances)

    def of(self, texts: Sequence[str]) -> np.ndarray:
        return self.values[[self.rows[text] for text in texts]]


def _standardised(features: np.ndarray, usual: np.ndarray) -> np.ndarray:
    return unit((features - features[usual].mean(axis=0)) / features[usual].std(axis=0))


def _spread(features: np.ndarray) -> np.ndarray:
    return features.T @ features / len(features) + RIDGE * np.eye(features.shape[1], dtype=np.float32)


def _word_impressions(sentences: Sequence[str], taken: set[str]) -> list[Impression]:
    """Each common word, with the sentences that use it as its examples: these cover what no impression does."""
    skipped = taken | function_words()
    uses = defaultdict(list)
    for sentence in sentences:
        for word in dict.fromkeys(words(sentence)):
            if len(word) > 1 and word not in skipped:
                uses[word].append(sentence)
    return [Impression([word], real=found) for word, found in uses.items() if len(found) >= FEWEST_USES]


def _with_kin(probes: np.ndarray, trust: np.ndarray, lenders: int) -> np.ndarray:
    """Impressions overlap and have few examples each, so each borrows from those that point the same way."""
    kinship = np.maximum(probes @ probes[:lenders].T - UNRELATED, 0) * trust[:lenders]
    np.fill_diagonal(kinship, 0)
    return unit(probes + KINSHIP * kinship @ probes[:lenders])


def _with_neighbours(probes: np.ndarray, sentences: np.ndarray) -> np.ndarray:
    """Pseudo-relevance feedback, done once here so that no search has to."""
    nearest = [sentences[np.argpartition(-row, NEIGHBOURS)[:NEIGHBOURS]].mean(axis=0) for row in probes @ sentences.T]
    return unit(probes + NEIGHBOUR_WEIGHT * np.array(nearest))
