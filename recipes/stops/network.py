"""The VOT network, a small U-Net over 1 ms frames, and its loss. It never sees a boundary."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from recipes.stops.tokens import StopClip

CHANNELS = 16
"""Those of `BurstFrames.stacked`."""

_WIDTHS = (24, 32, 48, 64)
"""At steps of 1, 2, 4 and 8 ms."""
_NEVER = -1e4


def _layer(inputs: int, outputs: int, size: int = 3, stride: int = 1, gap: int = 1) -> nn.Module:
    """Two-dimensional, since those convolutions have the fast kernels."""
    padding = gap * (size - stride) // 2
    convolution = nn.Conv2d(
        inputs, outputs, (1, size), (1, stride), (0, padding), (1, gap), 1, False
    )
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class VotNetwork(nn.Module):
    """(tokens, channels, frames) -> the four rows of scores that aspiration.decoding reads."""

    def __init__(self) -> None:
        super().__init__()
        steps = list(pairwise(_WIDTHS))
        self.entry = _layer(CHANNELS, _WIDTHS[0], 5)
        self.down = nn.ModuleList(nn.Sequential(_layer(a, b, 4, 2), _layer(b, b)) for a, b in steps)
        self.context = nn.ModuleList(
            _layer(_WIDTHS[-1], _WIDTHS[-1], gap=g) for g in (2, 4, 8, 16, 1)
        )
        self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in reversed(steps))
        self.up = nn.ModuleList(_layer(a, a) for a, _ in reversed(steps))
        self.exit = nn.Conv2d(_WIDTHS[0], 4, (1, 3), padding=(0, 1))
        nn.init.constant_(self.exit.bias, -3)  # type: ignore[arg-type]

    def forward(self, frames: Tensor) -> Tensor:
        hidden, skipped = self.entry(frames[:, :, None]), []
        for layer in self.down:
            skipped.append(hidden)
            hidden = layer(hidden)
        for layer in self.context:
            hidden = hidden + layer(hidden)
        for narrow, layer in zip(self.narrow, self.up, strict=True):
            coarse = functional.interpolate(narrow(hidden), scale_factor=(1.0, 2.0))
            hidden = layer(skipped.pop() + coarse)
        return self.exit(hidden)[:, :, 0]


def targets(tokens: Sequence[StopClip]) -> Tensor:
    """A row for each token, with NaN for None."""
    rows = [(t.first, t.last, t.burst, t.vowel, t.lead, t.lead_known) for t in tokens]
    return torch.from_numpy(np.array(rows, np.float32))


def loss(scores: Tensor, wanted: Tensor) -> Tensor:
    """The negative log likelihood of the landmarks, each blurred by about a millisecond."""
    first, last, burst, vowel, lead, lead_known = wanted.T[:, :, None]
    bursts, onsets, prevoiced, leads = scores.transpose(0, 1)
    time = torch.arange(scores.shape[2])
    released, at_burst = ~burst.isnan(), _bell(time, burst, 0.8)

    choices = bursts.masked_fill(((time < first) | (time > last)) & (at_burst < 0.01), _NEVER)
    total = functional.pad(choices, (0, 1)).logsumexp(1).sum() - (at_burst * bursts).sum()

    after, at_vowel = time > burst + 1, _bell(time, vowel, 1.2)
    waiting = (1 - at_vowel.cumsum(1)).clamp(min=0) * after * (time < last)
    total += (at_vowel * functional.softplus(-onsets) + waiting * functional.softplus(onsets)).sum()

    has_lead = (~lead.isnan()).float().expand_as(prevoiced)
    signs = functional.binary_cross_entropy_with_logits(prevoiced, has_lead, reduction="none")
    total += 2 * (signs * _bell(time, burst, 4) * lead_known * released).sum()
    starts = leads.masked_fill(after, _NEVER).log_softmax(1)
    total -= (_bell(time, lead, 1.5) * ~after * starts).sum()
    return total / len(scores)


def _bell(time: Tensor, centre: Tensor, width: float) -> Tensor:
    """Sums to one over time, or to zero where the centre is NaN."""
    weights = torch.exp(-0.5 * ((time - centre.nan_to_num(_NEVER)) / width) ** 2)
    return weights / (weights.sum(1, keepdim=True) + 1e-9)
