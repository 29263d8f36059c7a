"""The boundary network and its loss. It hears only sound, and is told of no boundary."""

import torch
from torch import Tensor
from torch.nn import functional

from praat_capt.acoustics.bands import BANDS
from praat_capt.phones.manners import MANNERS
from recipes.boundaries.examples import FRAMES, BoundaryBatch
from recipes.u_net import UNet

_FRAME_WEIGHT = 0.04
"""What one frame's manner counts for, as it says much the same as its neighbours."""
_BEYOND = 6
_BLUR = 1.0


class BoundaryNetwork(UNet):
    """(clips, BANDS, frames) -> (clips, 3, MANNERS, frames).

    The scores are for a sound of each manner to end at the frame, to start there, and to hold it.
    """

    def __init__(self) -> None:
        super().__init__(BANDS, (32, 48, 48, 64), (2, 4, 1), 3 * len(MANNERS), exit_size=1)

    def forward(self, frames: Tensor) -> Tensor:
        scores = super().forward(frames).float().reshape(len(frames), 3, len(MANNERS), -1)
        return scores * torch.tensor([1, 1, _FRAME_WEIGHT])[:, None, None]


def loss(scores: Tensor, batch: BoundaryBatch) -> Tensor:
    """How unlikely each boundary's place is between its neighbours, and each frame's manner."""
    clip, before, after = torch.from_numpy(batch.pairs).T
    places, time = torch.from_numpy(batch.places).float(), torch.arange(FRAMES)
    ends, starts, holds = scores.unbind(1)
    lead = holds[clip, before] - holds[clip, after]
    odds = ends[clip, before] + starts[clip, after] + lead.cumsum(1) - lead / 2
    allowed = (time > places[:, :1] - _BEYOND) & (time < places[:, 1:2] + _BEYOND)
    wanted = torch.exp(-0.5 * ((time - places[:, 2:, None]) / _BLUR).square().clamp(max=50)).sum(1)
    wanted = functional.normalize(wanted * allowed, p=1)
    placing = functional.cross_entropy(odds.masked_fill(~allowed, -1e4), wanted)
    known = torch.from_numpy(batch.manners[:, ::4]) - 1
    return placing + 0.5 * functional.cross_entropy(holds[:, 1:, ::4] / _FRAME_WEIGHT, known)
