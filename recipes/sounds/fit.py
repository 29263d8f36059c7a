"""Train the strict head, and join it to the encoder, whose other outputs stay as they are."""

import random
import tempfile
from collections.abc import Mapping
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from tqdm import trange

from praat_capt.phones import VOWELS
from praat_capt.research.training.export import from_torch
from recipes.encoder.spectrum import MEL_BANDS
from recipes.sounds.batches import batch
from recipes.sounds.network import MEL, FrozenLayers, StrictHead, layer_output, part_of
from recipes.sounds.spectra import Splicer

SHARES = {"natives": 12, "common-voice": 1, "untranscribed": 3, "other-languages": 8}
"""How many stretches of a batch come from each corpus."""
DEPTH = 2
_SPLICED_SHARE = 0.65
_OTHERS_WEIGHT = 0.5
"""Of rows that are no consonant: vowels have a model of their own."""
_RATE = 2e-3
_CHECKPOINT_STEPS = 250
_OUTPUT = "strict_log_posteriors"


def fit_head(
    encoder: onnx.ModelProto, corpora: Mapping[str, Splicer], steps: int, checkpoint: Path
) -> StrictHead:
    """It goes on from the checkpoint, if there is one."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    head, frozen = StrictHead(), FrozenLayers(encoder, [DEPTH])
    optimiser = torch.optim.AdamW(
        head.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True
    )
    splicers = [corpora[name] for name, count in SHARES.items() for _ in range(count)]
    done = 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        head.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    for step in trange(done + 1, steps + 1, disable=None):
        torch.manual_seed(step)
        optimiser.param_groups[0]["lr"] = _RATE * min(step / 100, 1, 2 * (1 - step / steps))
        mel, allowed = batch(splicers, _SPLICED_SHARE, random.Random(step))
        with torch.autocast("cpu", torch.bfloat16):
            posteriors = head(mel, *frozen(mel))
        optimiser.zero_grad()
        losses = -posteriors.masked_fill(~allowed, -1e4).logsumexp(-1)
        is_consonant = allowed[..., 1 + len(VOWELS) :].any(-1)
        (losses * torch.where(is_consonant, 1, _OTHERS_WEIGHT)).mean().backward()
        optimiser.step()
        if step % _CHECKPOINT_STEPS == 0:
            torch.save((step, head.state_dict(), optimiser.state_dict()), checkpoint)
    return head


def with_head(encoder: onnx.ModelProto, head: StrictHead) -> onnx.ModelProto:
    """The encoder's graph with this strict head, in place of any that it had."""
    example = {
        "mel": torch.zeros(2, 8, MEL_BANDS),
        "layer": torch.zeros(2, 4, len(head.norm.weight)),
    }
    traced = from_torch(head, example, ["output"], dict.fromkeys(example, (0, 1)))
    large = [node.name for node in traced.graph.node if "/blocks." in node.name]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "head.onnx"
        quantize_dynamic(traced, path, ["MatMul"], True, True, nodes_to_quantize=large)
        upper = onnx.compose.add_prefix(onnx.load(path), "strict/").graph
    others = [value.name for value in encoder.graph.output if value.name != _OUTPUT]
    joined = part_of(encoder, "samples", others)
    names = {"strict/mel": MEL, "strict/layer": layer_output(DEPTH), "strict/output": _OUTPUT}
    for node in upper.node:
        node.input[:] = [names.get(name, name) for name in node.input]
        node.output[:] = [names.get(name, name) for name in node.output]
    upper.output[0].name = _OUTPUT
    joined.graph.node.extend(upper.node)
    joined.graph.initializer.extend(upper.initializer)
    joined.graph.output.insert(2, upper.output[0])
    return joined
