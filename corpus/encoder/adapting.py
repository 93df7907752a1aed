"""Further pre-training of a base model on reviews, by guessing hidden characters. Imports torch."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from transformers import BertForMaskedLM

from corpus.encoder.hub import base_folder
from corpus.encoder.network import additive_mask, best_device, mixed_precision
from corpus.encoder.tokens import load_tokenizer, pad, plain
from corpus.encoder.training import Progress, fit, quietly, shuffled_batches
from workspace.errors import Refusal

ASKED, MASKED = 0.2, 0.17  # shares of tokens; those that are asked for but not masked stay in view
EPOCHS, BATCH, RATE, MAX_TOKENS = 3, 384, 1.5e-4, 96


def adapt(base: str, reviews: Sequence[str], out: Path, progress: Progress = quietly) -> None:
    """Write to `out` a base model that is at home in the language of these cleaned reviews."""
    if not reviews:
        raise Refusal("There are no Chinese reviews to learn from.")
    torch.manual_seed(0)
    random, device, folder = np.random.default_rng(0), best_device(), base_folder(base)
    tokenizer = load_tokenizer(folder, MAX_TOKENS)
    model = BertForMaskedLM.from_pretrained(folder).to(device)
    encodings = tokenizer.encode_batch_fast([plain(review) for review in reviews])
    special = list(tokenizer.get_added_tokens_decoder())

    def loss(rows: np.ndarray) -> Tensor:
        ids, _, mask = pad([encodings[row] for row in rows])
        draws = np.where(np.isin(ids, special), 1, random.random(ids.shape))
        arrays = np.where(draws < MASKED, tokenizer.token_to_id("[MASK]"), ids), mask, np.flatnonzero(draws < ASKED)
        shown, seen, asked, answers = (torch.from_numpy(array).to(device) for array in (*arrays, ids[draws < ASKED]))
        with mixed_precision(device):
            hidden = model.bert(input_ids=shown, attention_mask=additive_mask(seen)).last_hidden_state
            guesses = model.cls(hidden.flatten(0, 1)[asked])
        return torch.nn.functional.cross_entropy(guesses.float(), answers, reduction="sum") / max(len(answers), 1)

    fit(model, shuffled_batches([len(encoding) for encoding in encodings], BATCH, EPOCHS), loss, RATE, progress)
    model.save_pretrained(out)
    shutil.copy(folder / "tokenizer.json", out)
