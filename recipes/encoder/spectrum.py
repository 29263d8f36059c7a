"""Whisper's log-mel input as part of the graph, so that the shipped model takes bare samples."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from praat_capt.acoustics import SAMPLING_RATE

RATE = SAMPLING_RATE
HOP = 160
MEL_BANDS = 80
_WINDOW = 400
_RANGE_BELS = 7.5
_PEAK = 1.15  # where Whisper's scaling puts the loudest band of speech at a usual level


def bin_frequencies() -> Tensor:
    return torch.linspace(0, RATE / 2, _WINDOW // 2 + 1)


def mel_filters(frequencies: Tensor) -> Tensor:
    """Slaney's triangles, (..., bins, bands), for bins that are taken to lie at `frequencies`."""
    log_step = np.log(6.4) / 27
    mels = torch.linspace(0, 15 + np.log(8) / log_step, MEL_BANDS + 2, device=frequencies.device)
    hz = torch.where(mels < 15, mels * 200 / 3, 1000 * torch.exp(log_step * (mels - 15)))
    low, centre, high = hz[:-2], hz[1:-1], hz[2:]
    rising = (frequencies[..., None] - low) / (centre - low)
    falling = (high - frequencies[..., None]) / (high - centre)
    return torch.minimum(rising, falling).clamp(min=0) * 2 / (high - low)


class LogMel(nn.Module):
    """(batch, samples) to (batch, 10 ms rows, bands). The loudness of the input is divided out."""

    basis: Tensor
    filters: Tensor

    def __init__(self) -> None:
        super().__init__()
        waves = torch.fft.rfft(torch.diag(torch.hann_window(_WINDOW, dtype=torch.float64))).T
        basis = torch.cat([waves.real, waves.imag])[:, None].float()
        self.register_buffer("basis", basis, persistent=False)
        self.register_buffer("filters", mel_filters(bin_frequencies()), persistent=False)

    def forward(self, samples: Tensor, filters: Tensor | None = None) -> Tensor:
        # This padding centres each window on the 10 ms that its row covers.
        waves = functional.conv1d(samples[:, None], self.basis, None, HOP, (_WINDOW - HOP) // 2)
        real, imaginary = (waves * waves).chunk(2, dim=1)
        power = (real + imaginary).transpose(1, 2) @ (self.filters if filters is None else filters)
        bels = torch.log10(power + 1e-20)
        below_peak = bels - bels.amax(dim=(1, 2), keepdim=True)
        return below_peak.clamp(min=-_RANGE_BELS) / 4 + _PEAK
