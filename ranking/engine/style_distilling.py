"""The starter's recipe: an ensemble of teachers labels raw sentences, and one small adapter learns to agree.

It takes minutes on a GPU and most of a day on two cores. Imports torch.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from torch import Tensor
from torch.nn import functional

from corpus.encoder.folder import Card
from corpus.encoder.hub import BERT_CHINESE
from corpus.encoder.network import Network
from corpus.encoder.runtime import Runtime
from corpus.encoder.tokens import Text, pad
from corpus.encoder.training import Progress, fit, part, quietly, shuffled_batches
from ranking.engine.style import model_input
from ranking.engine.style_examples import Example
from ranking.engine.style_training import OUTPUTS, Recipe, card_after, learn_labels, save_style

TEACHER = Recipe(rank=0, epochs=3, batch=64, rate=5e-5)
STUDENT = Recipe(rank=32, epochs=2, batch=256, rate=8e-4)
LABELLED_COPIES = 3  # the teachers know these sentences best


class Distillation(NamedTuple):
    teachers: int = 4
    teacher: Recipe = TEACHER
    student: Recipe = STUDENT


STARTER_RECIPE = Distillation()


def distil_style(
    examples: Sequence[Example],
    unlabelled: Sequence[Example],
    out: Path,
    *,
    teachers_base: str,
    base: str = BERT_CHINESE,
    recipe: Distillation = STARTER_RECIPE,
    progress: Progress = quietly,
) -> None:
    """Write a model folder to `out`. The teachers start from `teachers_base`, which the result does not need."""
    student = Network(card_after(Card(base, recipe.student.rank, recipe.student.layers, OUTPUTS), examples, unlabelled))
    sentences = [*unlabelled, *examples]
    inputs = [model_input(sentence.text, sentence.title, sentence.singer) for sentence in sentences]
    answers = _teach(examples, inputs, teachers_base, recipe, part(progress, 0, 0.5))
    rows = np.concatenate([np.arange(len(unlabelled)), *[np.arange(len(unlabelled), len(inputs))] * LABELLED_COPIES])
    _imitate(student, [inputs[row] for row in rows], answers[rows], recipe.student, part(progress, 0.5, 0.95))
    save_style(student, sentences, out)
    progress(1)


def _teach(
    examples: Sequence[Example], inputs: Sequence[Text], base: str, recipe: Distillation, progress: Progress
) -> np.ndarray:
    """The mean of the teachers' outputs for each input."""
    answers = []
    for seed in range(recipe.teachers):
        teacher = Network(Card(base, recipe.teacher.rank, recipe.teacher.layers, OUTPUTS), seed)
        share = part(progress, seed / recipe.teachers, (seed + 1) / recipe.teachers)
        learn_labels(teacher, examples, recipe.teacher, share, seed)
        answers.append(Runtime.of(teacher).pooled(inputs)[1])
    return np.mean(answers, axis=0)


def _imitate(student: Network, inputs: list[Text], answers: np.ndarray, recipe: Recipe, progress: Progress) -> None:
    encodings = student.tokenizer.encode_batch_fast(inputs)

    def loss(rows: np.ndarray) -> Tensor:
        outputs, target = student.run(pad([encodings[row] for row in rows]))[1], student.tensor(answers[rows])
        # Logits rather than probabilities, which would hide the order of the very best sentences.
        tip = functional.mse_loss(outputs[:, 0], target[:, 0])
        return tip + functional.cross_entropy(outputs[:, 1:], target[:, 1:].softmax(1))

    steps = shuffled_batches([len(encoding) for encoding in encodings], recipe.batch, recipe.epochs)
    fit(student, steps, loss, recipe.rate, progress)
