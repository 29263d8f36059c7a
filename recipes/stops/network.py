"""The VOT network, a small U-Net over 1 ms frames, and its loss. It never sees a boundary."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from recipes.stops.tokens import StopClip
from recipes.u_net import UNet

CHANNELS = 16
"""Those of `BurstFrames.stacked`."""

_WIDTHS = (24, 32, 48, 64)
"""At steps of 1, 2, 4 and 8 ms."""
_NEVER = -1e4


class VotNetwork(UNet):
    """(tokens, channels, frames) -> the four rows of scores that aspiration.decoding reads."""

    def __init__(self) -> None:
        super().__init__(CHANNELS, _WIDTHS, (2, 4, 8, 16, 1), outputs=4, exit_size=3)
        nn.init.constant_(self.exit.bias, -3)  # type: ignore[arg-type]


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
