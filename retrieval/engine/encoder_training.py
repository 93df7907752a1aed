"""Trains the sentence encoder: a small multilingual model learns to give the teacher's vectors. Imports torch."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from torch import Tensor, nn

from corpus.encoder.folder import Card
from corpus.encoder.hub import BERT_CHINESE
from corpus.encoder.network import Network
from corpus.encoder.runtime import Runtime
from corpus.encoder.tokens import pad, plain
from corpus.encoder.training import Progress, fit, part, quietly, shuffled_batches
from retrieval.engine.encoder import BASE, model_input
from retrieval.engine.teacher import Targets, targets
from retrieval.engine.training_impressions import Impression
from retrieval.engine.training_text import Sentence
from workspace.errors import Refusal

FOREIGN_TURNS = 3  # a song in another language gives one sentence for this many of a Chinese song's
FEWEST_SENTENCES = 100
HEAD_SAMPLE = 4_000


@dataclass(frozen=True)
class Recipe:
    chinese_teacher: str = BERT_CHINESE
    multilingual_teacher: str = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
    sentences: int = 7_500  # beside the tagged ones
    dimensions: int = 256
    rank: int = 64
    epochs: int = 4
    query_repeats: int = 3  # in each epoch
    batch: int = 64
    rate: float = 1e-3
    ranking_weight: float = 0.1
    sharpness: float = 20.0  # of the softmax over queries


def train_encoder(
    impressions: Sequence[Impression],
    sentences: Sequence[Sentence],
    out: Path,
    *,
    base: str = BASE,
    recipe: Recipe = Recipe(),
    progress: Progress = quietly,
) -> None:
    """Write a model folder for `SentenceEncoder`."""
    if sum(sentence.language == "zh" for sentence in sentences) < FEWEST_SENTENCES:
        raise Refusal("Training the encoder needs at least %(count)s Chinese sentences.", count=FEWEST_SENTENCES)
    taught = targets(
        impressions,
        _varied(sentences)[: recipe.sentences],
        lambda texts: _frozen_features(recipe.chinese_teacher, [plain(text) for text in texts]),
        lambda texts: _frozen_features(recipe.multilingual_teacher, [model_input(text) for text in texts]),
        recipe.dimensions,
    )
    settings = asdict(recipe) | {"impressions": [one.queries[0] for one in impressions if one.written]}
    student = Network(Card(base, rank=recipe.rank, outputs=recipe.dimensions, settings=settings))
    _distil(student, taught, recipe, part(progress, 0.3, 1))
    student.save(out)


def _varied(sentences: Sequence[Sentence]) -> list[str]:
    """The sentences in an order in which the songs take turns, so that any beginning covers as many as it can."""
    taken: Counter[int] = Counter()
    turns = {}
    for sentence in random.Random(0).sample(sentences, len(sentences)):
        taken[sentence.song] += 1
        turns[sentence.text] = taken[sentence.song] * (1 if sentence.language == "zh" else FOREIGN_TURNS)
    return sorted(turns, key=turns.__getitem__)


def _frozen_features(base: str, texts: Sequence[str]) -> np.ndarray:
    with TemporaryDirectory() as scratch:
        # An untrained adapter changes nothing, and makes the base a model folder, which runs in int8.
        Network(Card(base, rank=1)).save(Path(scratch) / "model")
        return Runtime.open(Path(scratch) / "model", Path(scratch), torch.get_num_threads()).pooled(texts)[0]


def _distil(student: Network, taught: Targets, recipe: Recipe, progress: Progress) -> None:
    """Each text's vector is drawn to its target, and must rank the teacher's queries as its target does."""
    lessons = [
        *taught.sentences.items(),
        *taught.minor_queries.items(),
        *list(taught.queries.items()) * recipe.query_repeats,
    ]
    texts = [model_input(text) for text, _ in lessons]
    wanted = student.tensor(np.array([vector for _, vector in lessons]))
    queries = recipe.sharpness * student.tensor(np.unique(list(taught.queries.values()), axis=0))
    encodings = student.tokenizer.encode_batch_fast(texts)
    _fit_head(student, texts, wanted)
    for module in student.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0.0  # the targets are smooth already, and on a CPU its random numbers are slow

    def loss(rows: np.ndarray) -> Tensor:
        given = nn.functional.normalize(student.run(pad([encodings[row] for row in rows]))[1])
        target = wanted[student.tensor(rows)]
        distance = 1 - (given * target).sum(1).mean()
        disorder = nn.functional.cross_entropy(given @ queries.T, (target @ queries.T).softmax(1))
        return distance + recipe.ranking_weight * disorder

    steps = shuffled_batches([len(encoding) for encoding in encodings], recipe.batch, recipe.epochs)
    fit(student, steps, loss, recipe.rate, progress)


def _fit_head(student: Network, texts: Sequence[str], wanted: Tensor) -> None:
    """Start the head at its least-squares fit, so that the first updates do not undo what the base model knows."""
    rows = random.Random(0).sample(range(len(texts)), min(len(texts), HEAD_SAMPLE))
    vectors = student.tensor(Runtime.of(student).pooled([texts[row] for row in rows])[0])
    centre = vectors.mean(0)
    spread = torch.cov(vectors.T)
    spread += 0.1 * spread.diagonal().mean() * torch.eye(len(spread), device=student.device)
    weight = torch.linalg.solve(spread, (vectors - centre).T @ wanted[rows] / len(rows)).T
    # Only the direction of an output matters; larger weights make each update a smaller turn.
    weight *= 0.05 / weight.std()
    student.head.load_state_dict({"weight": weight, "bias": -weight @ centre})
