"""The strict head, and the part of the shipped encoder that it reads."""

from collections.abc import Iterable

import onnx
import onnxruntime
import torch
from torch import Tensor, nn
from torch.nn import functional

from praat_capt.inference.frames import STRICT_CLASSES
from recipes.encoder.network import STUDENT
from recipes.encoder.spectrum import MEL_BANDS

MEL = "/log_mel/Add_3_output_0"
"""The name of the log-mel rows in the encoder's graph."""
STRICT = "strict_log_posteriors"
DEPTHS = (1, 2, 3)
"""The top layer guesses a phone from its word."""


def layer_output(depth: int) -> str:
    return f"/encoder/layers.{depth - 1}/Add_3_output_0"


class StrictHead(nn.Module):
    """Each block sees one more 20 ms row on either side: too few to show it the word."""

    def __init__(self, layer_width: int = STUDENT.width, width: int = 320, blocks: int = 4) -> None:
        super().__init__()
        self.layer_width = layer_width
        self.start = nn.Linear(len(DEPTHS) * layer_width + 2 * MEL_BANDS, width)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(blocks + 1))
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.Linear(3 * width, width), nn.GELU(), nn.Linear(width, width))
            for _ in range(blocks)
        )
        self.end = nn.Linear(width, 2 * len(STRICT_CLASSES))

    def forward(self, mel: Tensor, *layers: Tensor) -> Tensor:
        """(batch, 10 ms rows, STRICT_CLASSES) log posteriors."""
        spectrum = 2 * mel.reshape(mel.shape[0], -1, 2 * MEL_BANDS)
        normal = [functional.layer_norm(layer, [self.layer_width]) for layer in layers]
        x = self.start(torch.cat([*normal, spectrum], dim=-1))
        for norm, block in zip(self.norms, self.blocks, strict=False):
            wide = functional.pad(norm(x), (0, 0, 1, 1))
            x = x + block(torch.cat([wide[:, :-2], wide[:, 1:-1], wide[:, 2:]], dim=-1))
        logits = self.end(self.norms[-1](x)).reshape(mel.shape[0], -1, len(STRICT_CLASSES))
        return logits.float().log_softmax(-1)


def part_of(encoder: onnx.ModelProto, source: str, outputs: list[str]) -> onnx.ModelProto:
    """The nodes that make the outputs from the source."""
    needed, nodes = set(outputs), []
    for node in reversed(encoder.graph.node):
        if needed & set(node.output) - {source}:
            nodes.append(node)
            needed.update(node.input)
    given = {value.name: value for value in (*encoder.graph.input, *encoder.graph.output)}
    first, *others = (
        given.get(name) or onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)
        for name in (source, *outputs)
    )
    weights = [tensor for tensor in encoder.graph.initializer if tensor.name in needed]
    graph = onnx.helper.make_graph(nodes[::-1], encoder.graph.name, [first], others, weights)
    versions = {"opset_imports": encoder.opset_import, "ir_version": encoder.ir_version}
    return onnx.helper.make_model(graph, **versions)


class FrozenLayers:
    """The shipped 8-bit layers themselves, so that training sees what annotation will."""

    def __init__(self, encoder: onnx.ModelProto, outputs: Iterable[str]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        graph = part_of(encoder, MEL, list(outputs))
        self._session = onnxruntime.InferenceSession(graph.SerializeToString(), options)

    def __call__(self, mel: Tensor) -> list[Tensor]:
        parts = [self._session.run(None, {MEL: part.numpy()}) for part in mel.split(4)]
        return [torch.cat([torch.from_numpy(x) for x in own]) for own in zip(*parts, strict=True)]
