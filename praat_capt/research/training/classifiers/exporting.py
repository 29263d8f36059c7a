"""A fitted classifier as an ONNX graph."""

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

from praat_capt.research.training.classifiers.networks import Recurrent
from praat_capt.research.training.export import from_torch

_FEWEST_TO_HALVE = 1000
_SEQUENCE_LENS = 4  # its place among the inputs of ONNX's LSTM


def to_onnx(classifier: nn.Module, example: np.ndarray) -> onnx.ModelProto:
    recurrent = isinstance(classifier, Recurrent)
    inputs = {"features": torch.from_numpy(np.stack([example] * 2)).float()}
    free_axes = {"features": [0, 1] if recurrent else [0]}
    model = from_torch(classifier, inputs, ["probabilities"], free_axes)
    if recurrent:
        _skip_padding(model.graph)
    _halve(model.graph)
    return model


def _skip_padding(graph: onnx.GraphProto) -> None:
    """Give each LSTM the `lengths` of the sequences."""
    graph.input.append(helper.make_tensor_value_info("lengths", onnx.TensorProto.INT64, [None]))
    narrow = helper.make_node("Cast", ["lengths"], ["lengths/32"], to=onnx.TensorProto.INT32)
    graph.node.insert(0, narrow)
    for node in graph.node:
        if node.op_type == "LSTM":
            node.input[_SEQUENCE_LENS] = "lengths/32"


def _halve(graph: onnx.GraphProto) -> None:
    """Store in 16 bits the large weights that lose nothing by it. They are widened on loading."""
    for weight in graph.initializer:
        values, name = numpy_helper.to_array(weight), weight.name
        if values.dtype != np.float32 or values.size < _FEWEST_TO_HALVE:
            continue
        with np.errstate(over="ignore"):
            halved = values.astype(np.float16)
        if np.array_equal(halved, values):
            weight.CopyFrom(numpy_helper.from_array(halved, f"{name}/16"))
            widen = helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT)
            graph.node.insert(0, widen)
