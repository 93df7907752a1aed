"""Turns a model folder into files that run without torch. Imports torch."""

import io
import warnings
from pathlib import Path

import onnx
import torch
from peft.tuners.lora import LoraLayer

from corpus.encoder.folder import GRAPH
from corpus.encoder.network import Network
from corpus.encoder.quantize import quantize
from corpus.encoder.tokens import Batch, pad


def export(folder: Path, out: Path) -> None:
    """Write the network of a model folder to `out`, as an int8 ONNX graph with its tokenizer and card."""
    network = Network.load(folder).cpu()
    for name, module in list(network.named_modules()):
        if isinstance(module, LoraLayer):
            module.merge()
            network.set_submodule(name, module.get_base_layer())
    example = pad(network.tokenizer.encode_batch(["a", "a b c"]))
    graph = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            network,
            tuple(map(torch.from_numpy, example)),
            graph,
            input_names=list(Batch._fields),
            output_names=["vectors", "outputs"],
            dynamic_axes={name: {0: "texts", 1: "tokens"} for name in Batch._fields},
            opset_version=17,
            dynamo=False,  # tracing takes seconds, and needs no further package
        )
    model = onnx.load_from_string(graph.getvalue())
    quantize(model)
    network.card.write(out)
    network.tokenizer.save(str(out / "tokenizer.json"), pretty=False)
    onnx.save(model, out / GRAPH)
