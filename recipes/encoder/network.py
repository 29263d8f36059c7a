"""The lower layers of a Whisper encoder, with outputs for phones, vowels and scores."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from praat_capt.inference.frames import CLASSES
from recipes.encoder.spectrum import MEL_BANDS

VOWEL_WIDTH = 64
SCORE_WIDTH = 160
HEAD_WIDTH = 64
_POSITIONS = 1500
_NEIGHBOURS = 7

_WHISPER_NAMES = {
    "norm1": "self_attn_layer_norm",
    "norm2": "final_layer_norm",
    "project": "self_attn.out_proj",
    "expand": "fc1",
    "contract": "fc2",
}


@dataclass(frozen=True)
class Shape:
    whisper: str
    width: int
    layers: int
    vowel_layer: int
    """Vowels are read after this many layers. Higher ones guess the vowel from its word."""
    activation_limit: float = torch.inf
    """Whisper has a few huge activations, beside which 8 bits would lose all the others."""


STUDENT = Shape("openai/whisper-tiny", 384, 4, 3, activation_limit=8)
TEACHER = Shape("openai/whisper-small", 768, 10, 7)


class Encoded(NamedTuple):
    log_posteriors: Tensor
    boundary_logits: Tensor
    vowel_embeddings: Tensor
    score_embeddings: Tensor
    top: Tensor


class Layer(nn.Module):
    """Whisper's layer, after a filter over neighbouring frames that starts at zero."""

    def __init__(self, width: int, dropout: float, limit: float = torch.inf) -> None:
        super().__init__()
        self.limit = limit
        self.local = nn.Conv1d(width, width, _NEIGHBOURS, padding="same", groups=width, bias=False)
        nn.init.zeros_(self.local.weight)
        self.norm1, self.norm2 = nn.LayerNorm(width), nn.LayerNorm(width)
        self.attend, self.project = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.expand, self.contract = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.dropout = nn.Dropout(dropout)
        self.heads = width // HEAD_WIDTH

    def forward(self, x: Tensor, present: Tensor | None = None) -> Tensor:
        """`present` is (batch, rows), and false where a row is padding."""
        visible = x if present is None else x * present[..., None]
        x = x + self.local(visible.transpose(1, 2)).transpose(1, 2)
        batch, rows, width = x.shape
        split = self.attend(self.norm1(x)).view(batch, rows, 3 * self.heads, HEAD_WIDTH)
        query, key, value = split.transpose(1, 2).split(self.heads, dim=1)
        mask = None if present is None else present[:, None, None]
        mixed = functional.scaled_dot_product_attention(query, key, value, mask)
        x = x + self.dropout(self.project(mixed.transpose(1, 2).reshape(batch, rows, width)))
        hidden = functional.gelu(self.expand(self.norm2(x))).clamp(max=self.limit)
        return x + self.dropout(self.contract(hidden))


class Encoder(nn.Module):
    positions: Tensor

    def __init__(self, shape: Shape, dropout: float = 0.1) -> None:
        super().__init__()
        self.shape = shape
        width = shape.width
        # Whisper's two convolutions, as matrix products: those are fast in 8 bits.
        self.stem = nn.ModuleList([nn.Linear(3 * MEL_BANDS, width), nn.Linear(3 * width, width)])
        self.layers = nn.ModuleList(
            Layer(width, dropout, shape.activation_limit) for _ in range(shape.layers)
        )
        self.vowel_norm, self.top_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.to_vowels = nn.Linear(width, VOWEL_WIDTH)
        self.to_scores = nn.Linear(width, SCORE_WIDTH)
        self.to_phones = nn.Linear(width, 2 * (len(CLASSES) + 1))
        self.register_buffer("positions", _sinusoids(width), persistent=False)

    def forward(self, mel: Tensor, offset: int = 0, score_gradient: float = 1.0) -> Encoded:
        """`mel` has an even number of rows. `offset` shifts the positions, in training."""
        x = functional.gelu(self.stem[0](_with_neighbours(mel, 1)))
        x = functional.gelu(self.stem[1](_with_neighbours(x, 2)))
        x = x + self.positions[offset : offset + x.shape[1]]
        for depth, layer in enumerate(self.layers, 1):
            x = layer(x)
            if depth == self.shape.vowel_layer:
                vowels = self.to_vowels(self.vowel_norm(x))
        top = self.top_norm(x)
        logits = self.to_phones(top).reshape(top.shape[0], -1, len(CLASSES) + 1).float()
        scored = torch.lerp(top.detach(), top, score_gradient) if self.training else top
        posteriors = logits[..., :-1].log_softmax(-1)
        return Encoded(posteriors, logits[..., -1], vowels, self.to_scores(scored), top)

    @torch.no_grad()
    def start_from(self, whisper: Mapping[str, Tensor]) -> None:
        """Copy the weights of a Whisper checkpoint."""
        found = {name.removeprefix("model.encoder."): value for name, value in whisper.items()}
        state = {}
        for part in ("weight", "bias"):
            for n in range(2):
                value = found[f"conv{n + 1}.{part}"]
                state[f"stem.{n}.{part}"] = value.mT.flatten(1) if part == "weight" else value
            for n in range(self.shape.layers):
                layer = f"layers.{n}"
                for ours, theirs in _WHISPER_NAMES.items():
                    state[f"{layer}.{ours}.{part}"] = found[f"{layer}.{theirs}.{part}"]
                no_bias = torch.zeros(self.shape.width)  # Whisper's keys have none
                state[f"{layer}.attend.{part}"] = torch.cat(
                    [found.get(f"{layer}.self_attn.{x}_proj.{part}", no_bias) for x in "qkv"]
                )
        self.load_state_dict(state, strict=False)


def _with_neighbours(x: Tensor, stride: int) -> Tensor:
    wide = functional.pad(x, (0, 0, 1, 1))
    return torch.cat([wide[:, :-2:stride], wide[:, 1:-1:stride], wide[:, 2::stride]], dim=-1)


def _sinusoids(width: int) -> Tensor:
    angles = torch.arange(_POSITIONS)[:, None] * torch.logspace(0, -4, width // 2)
    return torch.cat([angles.sin(), angles.cos()], dim=1)
