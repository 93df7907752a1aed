"""Running a trained model: in int8 on a CPU, with no torch once compiled, or on a GPU where there is one."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from filelock import FileLock
from tokenizers import Encoding, Tokenizer

from corpus.encoder.folder import GRAPH, Card, digest
from corpus.encoder.tokens import Batch, Text, by_length, load_tokenizer, pad

if TYPE_CHECKING:
    from corpus.encoder.network import Network

COMPILER = 1  # raise it when the same weights would compile to another graph
CPU_TOKENS = 512  # a batch whose activations stay in the processor's cache
GPU_TOKENS = 32_768


def compiled_path(name: str, cache: Path) -> Path:
    """Where the model with this digest lies once it is compiled."""
    return cache / f"{name}-{COMPILER}"


def compiled_folder(folder: Path, cache: Path) -> Path:
    """The compiled form of a model folder, made under `cache` on first use. Only that first use imports torch."""
    compiled = compiled_path(digest(folder), cache)
    if not compiled.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(compiled.with_suffix(".lock")):
            if not compiled.exists():
                from corpus.encoder.export import export

                unfinished = compiled.with_suffix(".part")
                export(folder, unfinished)
                unfinished.rename(compiled)
    return compiled


def _has_gpu() -> bool:
    # Importing torch takes seconds, so it is asked only where a driver is installed.
    if not shutil.which("nvidia-smi"):
        return False
    import torch

    return torch.cuda.is_available()


@dataclass(frozen=True)
class Runtime:
    card: Card
    tokenizer: Tokenizer
    infer: Callable[[Batch], Sequence[np.ndarray]]
    batch_tokens: int

    @classmethod
    def open(cls, folder: Path, cache: Path, threads: int = 0) -> "Runtime":
        """A model folder on the fastest hardware here. `threads` = 0 uses every core."""
        if _has_gpu():
            from corpus.encoder.network import Network

            return cls.of(Network.load(folder))
        return cls.compiled(compiled_folder(folder, cache), threads)

    @classmethod
    def compiled(cls, folder: Path, threads: int = 0) -> "Runtime":
        """A compiled folder on the CPU. Needs neither torch nor the base model."""
        import onnxruntime
        from joblib import cpu_count

        options = onnxruntime.SessionOptions()
        # Left to itself, ONNX Runtime counts the host's cores, whatever share of them a container has.
        options.intra_op_num_threads = threads or cpu_count()
        # Threads that spin between batches would take the cores from the web server.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        session = onnxruntime.InferenceSession(folder / GRAPH, options, providers=["CPUExecutionProvider"])
        card = Card.read(folder)
        return cls(
            card, load_tokenizer(folder, card.max_tokens), lambda batch: session.run(None, batch._asdict()), CPU_TOKENS
        )

    @classmethod
    def of(cls, network: "Network") -> "Runtime":
        """A network as it is in memory, such as a teacher in the middle of training."""
        tokens = GPU_TOKENS if network.device.type == "cuda" else CPU_TOKENS
        return cls(network.card, network.tokenizer, network.infer, tokens)

    def run(self, encodings: Sequence[Encoding]) -> Iterator[tuple[list[int], np.ndarray, np.ndarray]]:
        """Row numbers, their mean vectors and their outputs, a batch at a time, shortest texts first."""
        for rows in by_length([len(encoding) for encoding in encodings], self.batch_tokens):
            vectors, outputs = self.infer(pad([encodings[row] for row in rows]))
            yield rows, vectors, outputs

    def pooled(self, texts: Sequence[Text]) -> tuple[np.ndarray, np.ndarray]:
        """The mean vector and the head's outputs for each text, in the order given."""
        # One empty text stands in for none, so that the empty arrays still have their widths.
        rows, vectors, outputs = zip(*self.run(self.tokenizer.encode_batch_fast(list(texts) or [""])), strict=True)
        order = np.argsort(np.concatenate(rows))[: len(texts)]
        return np.concatenate(vectors)[order], np.concatenate(outputs)[order]
