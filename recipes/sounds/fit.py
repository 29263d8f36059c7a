"""Train the strict head, and join it to the encoder, whose other outputs stay as they are."""

import random
import tempfile
from collections.abc import Mapping
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from tqdm import trange

from praat_capt.research.training.export import from_torch
from recipes.encoder.spectrum import MEL_BANDS
from recipes.fusing import fused
from recipes.sounds.batches import batch
from recipes.sounds.network import (
    DEPTHS,
    MEL,
    STRICT,
    FrozenLayers,
    StrictHead,
    layer_output,
    part_of,
)
from recipes.sounds.splicing import Splicer, Way

SHARES: dict[tuple[str, Way], int] = {
    ("natives", "misread"): 3,
    ("natives", "shuffled"): 2,
    ("librispeech-other", "as said"): 1,
    ("librispeech-other", "misread"): 2,
    ("common-voice", "shuffled"): 1,
    ("common-voice-1", "as said"): 2,
    ("common-voice-1", "shuffled"): 1,
    ("voxforge", "misread"): 1,
    ("untranscribed", "shuffled"): 1,
    ("hillenbrand", "as said"): 1,
    ("other-languages", "as said"): 2,
    ("other-languages", "shuffled"): 2,
}
"""How many stretches of a batch come from each corpus."""
_RATE = 3e-3
_CHECKPOINT_STEPS = 250


def fit_head(
    encoder: onnx.ModelProto, corpora: Mapping[str, Splicer], steps: int, checkpoint: Path
) -> StrictHead:
    """It goes on from the checkpoint, if there is one."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    head, frozen = StrictHead(), FrozenLayers(encoder, map(layer_output, DEPTHS))
    optimisers = _optimisers(head)
    sources = [(corpora[name], way) for (name, way), n in SHARES.items() for _ in range(n)]
    parts: list[StrictHead | torch.optim.Optimizer] = [head, *optimisers]
    done = 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    for step in trange(done + 1, steps + 1, disable=None):
        torch.manual_seed(step)
        mel, weights = batch(sources, random.Random(step))
        with torch.autocast("cpu", torch.bfloat16):
            posteriors = head(mel, *frozen(mel))
        head.zero_grad()
        (posteriors + weights.log().clamp(min=-1e4)).logsumexp(-1).mean().neg().backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = _RATE * min(step / 100, 1, 1.3 * (1 - step / steps))
            optimiser.step()
        if step % _CHECKPOINT_STEPS == 0:
            torch.save((step, *(part.state_dict() for part in parts)), checkpoint)
    return head


def _optimisers(head: StrictHead) -> list[torch.optim.Optimizer]:
    """Muon suits only the hidden matrices."""
    hidden = {x for x in head.parameters() if x.ndim == 2 and x is not head.end.weight}
    matrices, others = ([x for x in head.parameters() if (x in hidden) == way] for way in (1, 0))
    return [
        torch.optim.Muon(matrices, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0, fused=True),
    ]


def with_head(encoder: onnx.ModelProto, head: StrictHead) -> onnx.ModelProto:
    """The encoder's graph with this strict head, in place of any that it had."""
    example = {MEL: torch.zeros(2, 8, MEL_BANDS)}
    example |= {layer_output(depth): torch.zeros(2, 4, head.layer_width) for depth in DEPTHS}
    traced = from_torch(head, example, ["output"], dict.fromkeys(example, (0, 1)))
    large = [node.name for node in traced.graph.node if "/end/" not in node.name]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "head.onnx"
        quantize_dynamic(traced, path, ["MatMul"], True, True, nodes_to_quantize=large)
        upper = onnx.compose.add_prefix(fused(onnx.load(path)), "strict/").graph
    others = [value.name for value in encoder.graph.output if value.name != STRICT]
    joined = part_of(encoder, "samples", others)
    names = {f"strict/{name}": name for name in example} | {"strict/output": STRICT}
    for node in upper.node:
        node.input[:] = [names.get(name, name) for name in node.input]
        node.output[:] = [names.get(name, name) for name in node.output]
    upper.output[0].name = STRICT
    joined.graph.node.extend(upper.node)
    joined.graph.initializer.extend(upper.initializer)
    joined.graph.output.insert(2, upper.output[0])
    return joined
