"""The exported encoder with quicker operators for the same sums. Each layer keeps its output."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

from recipes.encoder.network import HEAD_WIDTH
from recipes.sounds.network import part_of

_RUNTIME = "com.microsoft"


def streamlined(encoder: onnx.ModelProto) -> onnx.ModelProto:
    """Of a graph that is `fused`. One that is streamlined already stays as it is."""
    result = onnx.ModelProto()
    result.CopyFrom(encoder)
    graph, nodes = result.graph, []
    makers = {name: node for node in graph.node for name in node.output}
    weights = {tensor.name: tensor for tensor in graph.initializer}
    for node in graph.node:
        made = node.output[0]
        layer = made.rpartition("/")[0] if made.startswith("/encoder/layers.") else None
        if made == f"{layer}/Add_output_0" and node.op_type == "Add":
            taps = weights[makers[f"{layer}/local/Conv_output_0"].input[1]]
            nodes += _filtered(node.input[0], taps, made)
        elif made == f"{layer}/Reshape_1_output_0" and node.op_type == "Reshape":
            source = f"{layer}/attend/Add_output_0"
            nodes += _attended(source, weights[makers[source].input[1]].dims[0], made)
        elif node.op_type == "SkipLayerNormalization":
            nodes += _normalised(node)
        else:
            nodes.append(node)
    changed = helper.make_graph(nodes, graph.name, graph.input, graph.output, graph.initializer)
    graph.CopyFrom(changed)
    return part_of(result, graph.input[0].name, [value.name for value in graph.output])


def _filtered(source: str, taps: onnx.TensorProto, made: str) -> list[onnx.NodeProto]:
    """In two dimensions, which need no transposing. The middle tap takes over the addition."""
    values = numpy_helper.to_array(taps)[:, :, None].copy()
    reach = values.shape[-1] // 2
    values[..., reach] += 1
    taps.CopyFrom(numpy_helper.from_array(values, taps.name))
    axis, wide, turned, summed, back = (f"{made}/{n}" for n in range(5))
    return [
        helper.make_node("Constant", [], [axis], value=numpy_helper.from_array(np.array([1]))),
        helper.make_node("Unsqueeze", [source, axis], [wide]),
        helper.make_node("Transpose", [wide], [turned], perm=[0, 3, 1, 2]),
        helper.make_node(
            "Conv", [turned, taps.name], [summed], group=len(values), pads=[0, reach] * 2
        ),
        helper.make_node("Transpose", [summed], [back], perm=[0, 2, 3, 1]),
        helper.make_node("Squeeze", [back, axis], [made]),
    ]


def _attended(source: str, width: int, made: str) -> list[onnx.NodeProto]:
    parts, heads = [f"{made}/{part}" for part in ("query", "key", "value")], width // HEAD_WIDTH
    return [
        helper.make_node("Split", [source], parts, axis=2),
        helper.make_node("MultiHeadAttention", parts, [made], domain=_RUNTIME, num_heads=heads),
    ]


def _normalised(node: onnx.NodeProto) -> list[onnx.NodeProto]:
    """The fused operator takes seven times as long as these two."""
    total, epsilon = f"{node.output[0]}/sum", helper.get_node_attr_value(node, "epsilon")
    inputs = [total, *node.input[2:]]
    return [
        helper.make_node("Add", node.input[:2], [total]),
        helper.make_node("LayerNormalization", inputs, node.output, epsilon=epsilon),
    ]
