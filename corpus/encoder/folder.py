"""A model folder: `model.json` and the few weights that were trained on top of a base model."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from workspace.errors import Refusal

FORMAT = 1
CARD = "model.json"
WEIGHTS = "weights.safetensors"
GRAPH = "model.onnx"  # only in a compiled folder


@dataclass(frozen=True)
class Card:
    """What `model.json` says: how to rebuild the network, and what it was trained on."""

    base: str
    rank: int = 16  # of the LoRA on every linear layer; 0 trains the base's own weights instead
    layers: int | None = None  # keep only the base's first layers
    outputs: int = 0  # width of the linear head; 0 for none
    per_token: bool = False  # the head reads each token, not the mean of the text
    max_tokens: int = 64
    settings: dict[str, Any] = field(default_factory=dict)
    songs: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path) -> "Card":
        try:
            values = json.loads((folder / CARD).read_bytes())
        except (OSError, ValueError) as error:
            raise Refusal("%(folder)s holds no readable model.", folder=str(folder)) from error
        if values.pop("format", None) != FORMAT:
            raise Refusal("The model in %(folder)s was saved by another version of Tipsmith.", folder=str(folder))
        return cls(**values)

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        text = json.dumps({"format": FORMAT, **asdict(self)}, ensure_ascii=False, indent=1)
        (folder / CARD).write_text(text + "\n", encoding="utf-8")


def digest(folder: Path) -> str:
    """Names a network by its content, wherever its folder lies."""
    if not ((folder / CARD).is_file() and (folder / WEIGHTS).is_file()):
        raise Refusal("%(folder)s holds no readable model.", folder=str(folder))
    return hashlib.sha256((folder / CARD).read_bytes() + (folder / WEIGHTS).read_bytes()).hexdigest()[:24]
