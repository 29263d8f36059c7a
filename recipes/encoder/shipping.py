"""A trained listener as three ONNX files: the encoder, the vowel head and the scorer."""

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
from praat_capt.inference.models import encoder_name
from praat_capt.inference.segments import POINTS, TIMING_WIDTH
from praat_capt.phones import VOWELS
from praat_capt.research.training.export import from_torch, save_model
from praat_capt.tasks.proficiency.records import UTTERANCE_SCORES
from praat_capt.tasks.proficiency.scoring import FEATURES
from recipes.encoder.heads import VOWEL_FEATURES, Scorer
from recipes.encoder.listener import Listener
from recipes.encoder.network import SCORE_WIDTH, Encoder
from recipes.encoder.second_opinion import SecondOpinion
from recipes.encoder.spectrum import RATE, LogMel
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


class _OneUtterance(nn.Module):
    def __init__(self, scorer: Scorer, second_opinion: SecondOpinion) -> None:
        super().__init__()
        self.scorer, self.second_opinion = scorer, second_opinion

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        scores = self.scorer(*(x[None] for x in inputs[:-1]))
        phones, words, errors, first_opinion = (x[0] for x in scores)
        utterance = self.second_opinion(inputs[-1], first_opinion)
        return phones.clamp(0, 2), words.clamp(0, 10), errors.sigmoid(), utterance.clamp(0, 10)


def ship_encoder(listener: Listener, folder: Path) -> None:
    """Under a new name, since no model that was trained on another encoder can read this one."""
    graph = _encoder_graph(listener.encoder)
    name = f"capt-{hashlib.sha256(graph.SerializeToString()).hexdigest()[:8]}"
    untrained = StrictHead(listener.encoder.shape.width)  # until recipes.sounds has run
    graph = with_head(graph, untrained)
    _save(graph, Card("encoder", "capt", "samples", CLASSES, encoder=name), folder)
    card = Card("vowel", "embeddings", "encoder-vowel", VOWELS, encoder=name)
    _save(_vowel_graph(listener.vowel_head), card, folder)


def ship_scorer(scorer: Scorer, second_opinion: SecondOpinion, folder: Path) -> None:
    card = Card("proficiency", "capt", FEATURES, UTTERANCE_SCORES, encoder=encoder_name())
    _save(_scorer_graph(scorer, second_opinion), card, folder)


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
        return fused(onnx.load(path))


def _vowel_graph(head: nn.Module) -> onnx.ModelProto:
    example = {"features": torch.zeros(2, VOWEL_FEATURES)}
    module = nn.Sequential(head, nn.Softmax(-1))
    return from_torch(module, example, ["probabilities"], {"features": [0]})


def _scorer_graph(scorer: Scorer, second_opinion: SecondOpinion) -> onnx.ModelProto:
    example = {
        "embeddings": torch.zeros(3, POINTS, SCORE_WIDTH),
        "log_posteriors": torch.zeros(3, POINTS, len(CLASSES)),
        "targets": torch.ones(3, dtype=torch.int64),
        "timing": torch.zeros(3, TIMING_WIDTH),
        "words": torch.arange(3),
    }
    outputs = ("phone_scores", "word_scores", "word_error_probabilities", "utterance_scores")
    free_axes = dict.fromkeys(example, (0,))
    example["measures"] = torch.zeros(len(second_opinion.scale))
    module = _OneUtterance(scorer, second_opinion)
    return fused(from_torch(module, example, outputs, free_axes))
