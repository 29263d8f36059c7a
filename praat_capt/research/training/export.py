"""Write a model with its card."""

import io
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import onnx

from praat_capt.files import write_atomically
from praat_capt.inference.card import METADATA_KEY, Card

if TYPE_CHECKING:
    import torch

OPSET = 17
_IR_VERSION = 8  # what the oldest supported onnxruntime reads


def from_torch(
    module: "torch.nn.Module",
    inputs: Mapping[str, "torch.Tensor"],
    outputs: Sequence[str],
    free_axes: Mapping[str, Sequence[int]],
) -> onnx.ModelProto:
    """Trace a module on example inputs. `free_axes` lists each input's axes of any length."""
    import torch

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


def save_model(model: onnx.ModelProto, card: Card, path: Path) -> None:
    onnx.helper.set_model_props(model, {METADATA_KEY: card.to_json()})
    model.ir_version = min(model.ir_version, _IR_VERSION)
    write_atomically(path, model.SerializeToString())
