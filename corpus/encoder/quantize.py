"""Rewrites an ONNX graph to multiply in int8.

ONNX Runtime's own dynamic quantisation takes one scale for a whole batch, so a sentence's score would depend on the
sentences beside it, and BERT's few huge activations would flatten all the others. Here each token has its own scale.
"""

import numpy as np
import onnx
from onnx import NodeProto, helper, numpy_helper

# Without VNNI, a CPU adds two uint8 x int8 products in 16 bits, which overflows unless the weights keep to 7.
WEIGHT_LIMIT = 63


def quantize(model: onnx.ModelProto) -> None:
    graph = model.graph
    matrices = {tensor.name: tensor for tensor in graph.initializer if len(tensor.dims) == 2}
    constants = {"one": np.float32(1), "127": np.float32(127), "128": np.uint8(128), "tiny": np.float32(1e-12)}
    arrays = {name: np.asarray(value) for name, value in constants.items()}
    nodes: list[NodeProto] = []
    rounded: set[str] = set()
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in matrices:
            source, weight = node.input
            arrays |= _round_weight(matrices[weight], axis=0, limit=WEIGHT_LIMIT)
            if source not in rounded:
                rounded.add(source)
                nodes += _round_tokens(source)
            nodes += _multiply(source, weight, node.output[0])
        elif node.op_type == "Gather" and node.input[0] in matrices:
            table, rows = node.input
            arrays |= _round_weight(matrices[table], axis=1, limit=127)
            nodes += _look_up(table, rows, node.output[0])
        else:
            nodes.append(node)
    used = {name for node in nodes for name in node.input}
    tensors = [*graph.initializer, *(numpy_helper.from_array(array, name) for name, array in arrays.items())]
    kept = [tensor for tensor in tensors if tensor.name in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, kept))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _round_weight(tensor: onnx.TensorProto, axis: int, limit: int) -> dict[str, np.ndarray]:
    weight = numpy_helper.to_array(tensor)
    scale = np.maximum(np.abs(weight).max(axis, keepdims=True), 1e-12) / limit
    return {
        f"{tensor.name}.int": np.rint(weight / scale).astype(np.int8),
        f"{tensor.name}.scale": scale[0] if axis == 0 else scale,
    }


def _round_tokens(name: str) -> list[NodeProto]:
    return [
        helper.make_node("Abs", [name], [f"{name}.abs"]),
        helper.make_node("ReduceMax", [f"{name}.abs"], [f"{name}.max"], axes=[-1]),
        helper.make_node("Max", [f"{name}.max", "tiny"], [f"{name}.range"]),
        helper.make_node("Div", [f"{name}.range", "127"], [f"{name}.scale"]),
        helper.make_node("Div", [name, f"{name}.scale"], [f"{name}.scaled"]),
        helper.make_node("QuantizeLinear", [f"{name}.scaled", "one", "128"], [f"{name}.int"]),
    ]


def _multiply(source: str, weight: str, out: str) -> list[NodeProto]:
    inputs = [f"{source}.int", f"{weight}.int", "one", f"{weight}.scale", "128"]
    return [
        helper.make_node("MatMulIntegerToFloat", inputs, [f"{out}.unscaled"], domain="com.microsoft"),
        helper.make_node("Mul", [f"{out}.unscaled", f"{source}.scale"], [out]),
    ]


def _look_up(table: str, rows: str, out: str) -> list[NodeProto]:
    return [
        helper.make_node("Gather", [f"{table}.int", rows], [f"{out}.rows"]),
        helper.make_node("Gather", [f"{table}.scale", rows], [f"{out}.row_scales"]),
        helper.make_node("Cast", [f"{out}.rows"], [f"{out}.unscaled"], to=onnx.TensorProto.FLOAT),
        helper.make_node("Mul", [f"{out}.unscaled", f"{out}.row_scales"], [out]),
    ]
