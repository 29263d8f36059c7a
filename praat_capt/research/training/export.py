"""A torch module as an ONNX graph, and a graph as a file with its card."""

import io
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

from praat_capt.files import write_atomically
from praat_capt.inference.card import METADATA_KEY, Card
from praat_capt.research.training.networks import Recurrent

OPSET = 17
_IR_VERSION = 8  # what the oldest supported onnxruntime reads

_FEWEST_TO_HALVE = 1000
_SEQUENCE_LENS = 4  # its place among the inputs of ONNX's LSTM


def from_torch(
    module: nn.Module,
    inputs: Mapping[str, torch.Tensor],
    outputs: Sequence[str],
    free_axes: Mapping[str, Sequence[int]],
) -> onnx.ModelProto:
    """Trace a module on example inputs. `free_axes` lists each input's axes of any length."""
    axes = {name: {n: f"{name}_{n}" for n in free} for name, free in free_axes.items()}
    stream = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module.cpu().eval(),
            tuple(inputs.values()),
            stream,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=axes,
            opset_version=OPSET,
            dynamo=False,  # the newer exporter stores the paths of source files in the model
        )
    return onnx.load_from_string(stream.getvalue())


def model_bytes(model: onnx.ModelProto, card: Card) -> bytes:
    helper.set_model_props(model, {METADATA_KEY: card.to_json()})
    model.ir_version = min(model.ir_version, _IR_VERSION)
    return model.SerializeToString()


def save_model(model: onnx.ModelProto, card: Card, path: Path) -> None:
    """For the shipped models, which a checkout's history keeps. It makes no backup."""
    write_atomically(path, model_bytes(model, card))


def to_onnx(classifier: nn.Module, example: np.ndarray) -> onnx.ModelProto:
    """A fitted classifier, as `Model.probabilities` runs it."""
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
