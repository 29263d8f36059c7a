"""A small transformer over an utterance's phones."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from praat_capt.inference.frames import CLASSES
from praat_capt.inference.segments import POINTS, TIMING_WIDTH
from recipes.encoder.heads import Scores
from recipes.encoder.network import VOWEL_WIDTH, Layer

_HIDDEN = 64


def phone_rows(
    embeddings: Tensor, log_posteriors: Tensor, targets: Tensor, timing: Tensor
) -> Tensor:
    """One utterance's (phones, width): each half's sound, then what was heard and when."""
    halves = embeddings.unflatten(1, (2, POINTS // 2)).mean(2).flatten(1)
    floored = log_posteriors.clamp(min=-12) / 4
    wanted = floored.gather(2, targets[:, None, None].expand(-1, POINTS, 1))[..., 0]
    return torch.cat([halves, floored.mean(1) + 2, wanted, wanted.mul(4).exp(), timing], dim=-1)


class PhoneReader(nn.Module):
    """It reads the encoder's third layer, as the top one knows the rated speakers by heart."""

    def __init__(self, width: int = 64, dropout: float = 0.15, sound_dropout: float = 0.3) -> None:
        super().__init__()
        self.sound = nn.Sequential(nn.Dropout(sound_dropout), nn.Linear(2 * VOWEL_WIDTH, width))
        self.heard = nn.Linear(len(CLASSES) + 2 * POINTS + TIMING_WIDTH, width)
        self.gain, self.shift = (nn.Embedding(len(CLASSES), width) for _ in range(2))
        for table in (self.gain, self.shift):
            nn.init.normal_(table.weight, std=0.3)
        self.layers = nn.ModuleList(Layer(width, dropout) for _ in range(2))
        self.norm = nn.LayerNorm(width)
        self.to_phone, self.to_word = _perceptron(3 * width, 1), _perceptron(3 * width, 2)
        self.to_utterance = _perceptron(width + TIMING_WIDTH + 1, 4)

    def forward(self, rows: Tensor, targets: Tensor, words: Tensor) -> Scores:
        """Every input starts (batch, phones). A word number of -1 marks padding."""
        present = words >= 0
        x = self.sound(rows[..., : 2 * VOWEL_WIDTH]) + self.heard(rows[..., 2 * VOWEL_WIDTH :])
        x = x * (1 + self.gain(targets)) + self.shift(targets)
        for layer in self.layers:
            x = layer(x, present)
        x = self.norm(x)
        in_word = functional.normalize((words[:, :, None] == words[:, None]).float(), p=1, dim=-1)
        count = present.sum(1, keepdim=True).float()
        in_utterance = (present / count)[:, None]
        whole = in_utterance @ x
        context = torch.cat([x, in_word @ x, whole.expand_as(x)], dim=-1)
        word = in_word @ self.to_word(context)
        timing = in_utterance @ rows[..., -TIMING_WIDTH:]
        overall = torch.cat([whole[:, 0], timing[:, 0], count.clamp(max=40).log() - 3], dim=-1)
        # Most phones and words have full marks, so the network gives what they lose.
        return Scores(
            2.05 - functional.softplus(self.to_phone(context)[..., 0] - 1.5),
            10.1 - 3 * functional.softplus(word[..., 0] - 1.3),
            word[..., 1] - 2,
            7.5 + 1.5 * self.to_utterance(overall),
        )


def _perceptron(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, outputs))
