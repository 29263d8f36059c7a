"""A trained listener as two ONNX files: the encoder and the vowel head."""

import hashlib
import tempfile
from dataclasses import replace
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from praat_capt.inference.card import Card
from praat_capt.inference.frames import CLASSES
from praat_capt.phones import VOWELS
from praat_capt.research.training.export import from_torch, save_model
from recipes.encoder.heads import VOWEL_FEATURES
from recipes.encoder.listener import Listener
from recipes.encoder.network import Encoder
from recipes.encoder.spectrum import RATE, LogMel
from recipes.encoder.streamlining import streamlined
from recipes.fusing import fused
from recipes.sounds.fit import with_head
from recipes.sounds.network import StrictHead

_TRAINING_DATA = (
    "The encoder of openai/whisper-tiny, fine-tuned after openai/whisper-small "
    "(Radford et al. 2022, Apache-2.0) on LibriSpeech (Panayotov et al. 2015, CC BY 4.0), "
    "speechocean762 with its experts' scores (Zhang et al. 2021, CC BY 4.0) and Hillenbrand, "
    "Getty, Clark and Wheeler's vowels (1995, MIT). The first two corpora's phones are "
    "dictionary labels, machine-aligned with pocketsphinx."
)
_LICENCE = "GPL-3.0-or-later"


class _FromSamples(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.log_mel, self.encoder = LogMel(), encoder

    def forward(self, samples: Tensor) -> tuple[Tensor, ...]:
        return self.encoder(self.log_mel(samples))[:4]


def ship_encoder(listener: Listener, folder: Path) -> None:
    """Under a new name, since no model that was trained on another encoder can read this one."""
    graph = _encoder_graph(listener.encoder)
    name = f"capt-{hashlib.sha256(graph.SerializeToString()).hexdigest()[:8]}"
    untrained = StrictHead(listener.encoder.shape.width)  # until recipes.sounds has run
    graph = with_head(graph, untrained)
    _save(graph, Card("encoder", "capt", "samples", CLASSES, encoder=name), folder)
    card = Card("vowel", "embeddings", "encoder-vowel", VOWELS, encoder=name)
    _save(_vowel_graph(listener.vowel_head), card, folder)


def _save(graph: onnx.ModelProto, card: Card, folder: Path) -> None:
    card = replace(card, training_data=_TRAINING_DATA, licence=_LICENCE)
    save_model(graph, card, folder / f"{card.task}-{card.name}.onnx")


def _encoder_graph(encoder: Encoder) -> onnx.ModelProto:
    outputs = ("log_posteriors", "boundary_logits", "vowel_embeddings", "score_embeddings")
    example = {"samples": torch.randn(2, RATE)}
    graph = from_torch(_FromSamples(encoder), example, outputs, {"samples": [0, 1]})
    # The spectrum and its first layer stay in floating point: they span too wide a range.
    large = [
        node.name
        for node in graph.graph.node
        if node.op_type == "MatMul" and ("/layers." in node.name or "/stem.1/" in node.name)
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "encoder.onnx"
        # 7-bit weights cannot overflow on processors without VNNI.
        quantize_dynamic(graph, path, ["MatMul"], True, True, nodes_to_quantize=large)
        return streamlined(fused(onnx.load(path)))


def _vowel_graph(head: nn.Module) -> onnx.ModelProto:
    example = {"features": torch.zeros(2, VOWEL_FEATURES)}
    module = nn.Sequential(head, nn.Softmax(-1))
    return from_torch(module, example, ["probabilities"], {"features": [0]})
