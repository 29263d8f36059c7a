"""The guide: from one frame's power spectrum to a probability for each formant's frequency."""

import numpy as np
import torch
from torch import nn

from praat_capt.acoustics.formant_previews import BIN_HZ
from praat_capt.acoustics.formants import FORMANTS
from praat_capt.tasks.vowels.formant_guide import GRID_HZ, FormantOdds, grid_position

_STRIDE = 4
_PATCHES = len(GRID_HZ) // _STRIDE
_WIDTH = 32
_SUMMARY = 8
_HIDDEN = 256
_RANGE = 1e-7  # 70 dB under the strongest band


class Guide(nn.Module):
    """Convolutions along frequency place the peaks, and dense layers decide which is which."""

    bands: torch.Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("bands", torch.tensor(_bands(), dtype=torch.float32))
        self.patches = nn.Conv1d(1, _WIDTH, 7 * _STRIDE, _STRIDE, 3 * _STRIDE)
        self.before = nn.Linear(3 * _WIDTH, _WIDTH)
        self.summary = nn.Linear(_WIDTH, _SUMMARY)
        self.whole = nn.Sequential(
            nn.Linear(_PATCHES * _SUMMARY, _HIDDEN),
            nn.LayerNorm(_HIDDEN),
            nn.ReLU(),
            nn.Linear(_HIDDEN, _HIDDEN),
            nn.ReLU(),
        )
        self.back = nn.Linear(_HIDDEN, _PATCHES * _SUMMARY)
        self.spread = nn.Linear(_SUMMARY, _WIDTH)
        self.after = nn.Linear(3 * _WIDTH, _WIDTH)
        self.fine = nn.Linear(_WIDTH, FORMANTS * _STRIDE)
        self.coarse = nn.Linear(_HIDDEN, FORMANTS * (len(GRID_HZ) + 1))

    def forward(self, spectra: torch.Tensor) -> torch.Tensor:
        """Log probabilities (frames, formants, GRID_HZ and then "above the recorded band")."""
        power = spectra @ self.bands
        level = torch.log(power / power.amax(1, keepdim=True) + _RANGE) / 3 + 2
        local = self.patches(level[:, None]).transpose(1, 2).relu()
        local = local + self.before(_with_neighbours(local)).relu()
        whole = self.whole(self.summary(local).flatten(1))
        local = (local + self.spread(self.back(whole).view(-1, _PATCHES, _SUMMARY))).relu()
        fine = self.fine(self.after(_with_neighbours(local)).relu())
        fine = fine.view(-1, len(GRID_HZ), FORMANTS).transpose(1, 2)
        coarse = self.coarse(whole).view(-1, FORMANTS, len(GRID_HZ) + 1)
        return (coarse + nn.functional.pad(fine, (0, 1))).log_softmax(2)

    @torch.no_grad()
    def opinion(self, spectra: np.ndarray) -> FormantOdds:
        return FormantOdds(self(torch.from_numpy(spectra)).exp().numpy()[..., :-1])


def loss(log_probabilities: torch.Tensor, hz: torch.Tensor) -> torch.Tensor:
    """Cross-entropy round each known formant. NaN is unknown, and infinity is above the band."""
    position = torch.from_numpy(grid_position(hz.nan_to_num(0, 0).numpy())).float()[..., None]
    near = (position.round().long() + torch.arange(-2, 3)).clamp(0, len(GRID_HZ) - 1)
    weights = (-((near - position) ** 2)).softmax(2)
    inside = (weights * log_probabilities.gather(2, near)).sum(2)
    each = torch.where(hz.isinf(), log_probabilities[..., -1], inside)
    return -(each * ~hz.isnan() * torch.tensor([1, 1, 0.7, 0.4])).mean()


def _with_neighbours(patches: torch.Tensor) -> torch.Tensor:
    padded = nn.functional.pad(patches, (0, 0, 1, 1))
    return torch.cat([padded[:, :-2], patches, padded[:, 2:]], 2)


def _bands() -> np.ndarray:
    """Triangular filters centred on the grid, none narrower than a bin of the spectrum."""
    widths = np.maximum(np.gradient(GRID_HZ), BIN_HZ[1])
    triangles = np.clip(1 - np.abs(BIN_HZ[:, None] - GRID_HZ) / widths, 0, None)
    return triangles / triangles.sum(axis=0)
