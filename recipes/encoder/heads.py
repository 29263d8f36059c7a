"""The small models that read the encoder's frames."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from praat_capt.inference.frames import CLASSES
from praat_capt.inference.segments import POINTS, TIMING_WIDTH
from praat_capt.phones import VOWELS
from recipes.encoder.network import SCORE_WIDTH, VOWEL_WIDTH, Layer

VOWEL_FEATURES = POINTS * VOWEL_WIDTH + 1
_SCORER_WIDTH = 128
_TYPICAL_PHONE, _TYPICAL_WORD, _TYPICAL_UTTERANCE = 1.8, 9.0, 7.5


def vowel_head() -> nn.Sequential:
    """A vowel's embeddings and log duration to the logits of VOWELS, all equally likely before."""
    return nn.Sequential(
        nn.Dropout(0.1),
        nn.Linear(VOWEL_FEATURES, 256),
        nn.GELU(),
        nn.Dropout(0.1),
        nn.Linear(256, len(VOWELS)),
    )


class Scores(NamedTuple):
    phones: Tensor
    words: Tensor
    """The score of each phone's word."""
    word_error_logits: Tensor
    utterances: Tensor
    """Total, accuracy, fluency and prosody."""


class Scorer(nn.Module):
    """An utterance's phones, as they sounded and as they should have, to the experts' scores.

    It only teaches the encoder what to listen for. `recipes.scorer` makes the shipped one.
    """

    def __init__(self, dropout: float = 0.15) -> None:
        super().__init__()
        width = _SCORER_WIDTH
        self.dropout = nn.Dropout(dropout)
        self.sound = nn.Linear(2 * SCORE_WIDTH, width)
        self.heard = nn.Linear(len(CLASSES) + 2 * POINTS + TIMING_WIDTH, width)
        self.target = nn.Embedding(len(CLASSES), 2 * width)
        nn.init.normal_(self.target.weight, std=0.3)
        self.layers = nn.ModuleList(Layer(width, dropout) for _ in range(2))
        self.norm = nn.LayerNorm(width)
        self.to_phone = nn.Linear(width, 1)
        self.to_word = _perceptron(width, 2)
        self.to_utterance = _perceptron(width + TIMING_WIDTH + 2, 4)

    def forward(
        self, embeddings: Tensor, posteriors: Tensor, targets: Tensor, timing: Tensor, words: Tensor
    ) -> Scores:
        """Every input starts (batch, phones). A word number of -1 marks padding."""
        present = words >= 0
        halves = embeddings.unflatten(2, (2, POINTS // 2)).mean(3).flatten(2)
        floored = posteriors.clamp(min=-12) / 4
        wanted = floored.gather(3, targets[..., None, None].expand(-1, -1, POINTS, 1))[..., 0]
        heard = torch.cat([floored.mean(2) + 2, wanted, wanted.mul(4).exp(), timing], dim=-1)
        gain, shift = self.target(targets).split(_SCORER_WIDTH, dim=-1)
        x = (self.sound(self.dropout(halves)) + self.heard(heard)) * (1 + gain) + shift
        for layer in self.layers:
            x = layer(x, present)
        x = self.norm(x)
        same_word = (words[:, :, None] == words[:, None, :]).to(x.dtype)
        word = self.to_word(same_word @ x / same_word.sum(-1, keepdim=True)).float()
        phone = self.to_phone(x).float()
        weights = present[..., None].float()
        count = weights.sum(1)
        means = (torch.cat([x, timing, phone], dim=-1) * weights).sum(1) / count
        utterance = self.to_utterance(torch.cat([means, count.clamp(max=40).log() - 3], dim=-1))
        return Scores(
            _TYPICAL_PHONE + 0.4 * phone[..., 0],
            _TYPICAL_WORD + 2 * word[..., 0],
            word[..., 1] - 2,
            _TYPICAL_UTTERANCE + 1.5 * utterance.float(),
        )


def _perceptron(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, 128), nn.GELU(), nn.Linear(128, outputs))
