"""The one network behind every model: a base encoder, a LoRA and a linear head. Imports torch."""

from pathlib import Path

import numpy as np
import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, logging

from corpus.encoder.folder import WEIGHTS, Card
from corpus.encoder.hub import base_folder
from corpus.encoder.tokens import Batch, load_tokenizer
from workspace.errors import Refusal

ARCHITECTURES = ("bert", "roberta", "xlm-roberta")

# Leaving out a base model's last layers and its own head is deliberate, and would be reported weight by weight.
logging.set_verbosity_error()
logging.disable_progress_bar()


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    """bf16 where the hardware has it: emulated, it is slower than fp32."""
    native = (
        torch.cuda.is_bf16_supported(including_emulation=False)
        if device.type == "cuda"
        else torch.cpu._is_avx512_bf16_supported()
    )
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


def additive_mask(mask: Tensor) -> Tensor:
    """Given its mask in this form, transformers skips checks that stall a GPU and cannot be exported."""
    return (1.0 - mask[:, None, None, :].float()) * -1e4


class Network(nn.Module):
    def __init__(self, card: Card, seed: int = 0) -> None:
        """The base model with an untrained adapter and head, on the best device."""
        super().__init__()
        torch.manual_seed(seed)
        base = base_folder(card.base)
        config = AutoConfig.from_pretrained(base)
        if config.model_type not in ARCHITECTURES:
            raise Refusal("The base model %(name)s is not a BERT or a RoBERTa.", name=card.base)
        config.num_hidden_layers = min(card.layers or config.num_hidden_layers, config.num_hidden_layers)
        self.card = card
        self.tokenizer = load_tokenizer(base, card.max_tokens)
        # Plain attention can be exported, and on texts this short a CPU trains it faster than the fused kernel.
        self.encoder = AutoModel.from_pretrained(
            base, config=config, add_pooling_layer=False, dtype=torch.float32, attn_implementation="eager"
        )
        if card.rank:
            lora = LoraConfig(r=card.rank, lora_alpha=2 * card.rank, target_modules=["query", "key", "value", "dense"])
            inject_adapter_in_model(lora, self.encoder)
        self.head = nn.Linear(self.encoder.config.hidden_size, card.outputs) if card.outputs else nn.Identity()
        self.to(best_device()).eval()

    @classmethod
    def load(cls, folder: Path) -> "Network":
        network = cls(Card.read(folder))
        try:
            weights = load_file(folder / WEIGHTS)
        except (OSError, SafetensorError) as error:
            raise Refusal("%(folder)s holds no readable model.", folder=str(folder)) from error
        if {name: weight.shape for name, weight in weights.items()} != {
            name: weight.shape for name, weight in network.trained().items()
        }:
            raise Refusal("The weights in %(folder)s do not fit their base model.", folder=str(folder))
        network.load_state_dict(weights, strict=False)
        return network

    def save(self, folder: Path) -> None:
        self.card.write(folder)
        weights = {name: weight.detach().half().cpu() for name, weight in self.trained().items()}
        # safetensors' own writer makes a file that only its owner may read.
        (folder / WEIGHTS).write_bytes(save(weights))

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    @property
    def device(self) -> torch.device:
        return self.encoder.device

    def tensor(self, values: np.ndarray) -> Tensor:
        return torch.from_numpy(values).to(self.device, non_blocking=True)

    def forward(self, ids: Tensor, types: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The mean vector of each text, its context left out, and the head's outputs (without a head, that mean)."""
        hidden = self.encoder(input_ids=ids, token_type_ids=types, attention_mask=additive_mask(mask)).last_hidden_state
        own = (mask * (1 - types)).unsqueeze(-1).float()
        vectors = (hidden * own).sum(1) / own.sum(1)
        return vectors, self.head(hidden if self.card.per_token else vectors).float()

    def run(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """`forward` on a padded batch, in mixed precision."""
        with mixed_precision(self.device):
            return self(*map(self.tensor, batch))

    def infer(self, batch: Batch) -> list[np.ndarray]:
        with torch.inference_mode():
            return [output.cpu().numpy() for output in self.run(batch)]
