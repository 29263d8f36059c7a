"""Other voices and worse recordings, made from power spectra."""

import numpy as np
import torch

from praat_capt.acoustics.formant_previews import BIN_HZ, FRAME_SAMPLES, power_spectra

_HZ = torch.tensor(BIN_HZ, dtype=torch.float32)
_BANK = 4096


class Channels:
    """Banks of random microphones, bands and noises, which are cheap to combine."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.colours = _tensor(_colours(rng, 2.5, 2.5))
        gains, top_hz = _bands(rng)
        self.bands, self.top_hz = _tensor(gains), _tensor(top_hz)
        white = power_spectra(rng.standard_normal((_BANK, FRAME_SAMPLES), np.float32))
        slopes = (1 + BIN_HZ / 300) ** -rng.uniform(0, 2.5, (_BANK, 1))
        noises = white * slopes * _colours(rng, 0, 3)
        self.noises = _tensor(noises / noises[:, BIN_HZ < 4000].sum(axis=1, keepdims=True))

    def degrade(self, spectra: torch.Tensor, hz: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """New spectra and their formants. One that falls above the band becomes infinite."""
        count = len(spectra)
        warp = torch.exp(0.06 * torch.randn(count, 1).clamp(-2, 2))
        position = (torch.arange(len(_HZ)) / warp).clamp(max=len(_HZ) - 1.001)
        below = position.long()
        spectra = spectra.gather(1, below).lerp(spectra.gather(1, below + 1), position - below)
        colour, noise, hiss, band = torch.randint(_BANK, (4, count))
        spectra *= self.colours[colour]
        level = spectra.sum(1, keepdim=True)
        snr_db = 4 + 60 * torch.rand(count, 1)
        spectra += self.noises[noise] * level * 10 ** (-snr_db / 10)
        spectra *= self.bands[band]
        floor_db = 30 + 70 * torch.rand(count, 1)
        spectra += self.noises[hiss] * level * 10 ** (-floor_db / 10)
        hz = hz * warp
        return spectra, torch.where(hz > self.top_hz[band], torch.inf, hz)


def _colours(rng: np.random.Generator, tilt_db: float, ripple_db: float) -> np.ndarray:
    octaves = np.log2(1 + BIN_HZ / 400)
    orders = np.arange(1, 9)[:, None]
    ripples = np.cos(np.pi * orders * octaves / octaves[-1]) / orders**0.7
    decibels = rng.normal(0, ripple_db, (_BANK, len(ripples))) @ ripples
    return 10 ** ((decibels + rng.normal(0, tilt_db, (_BANK, 1)) * octaves) / 10)


def _bands(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Full-band sound, telephones, and the low sampling rates of old recordings."""
    size = (_BANK, 1)
    kind = rng.random(size)
    telephone = kind < 0.16
    top_hz = np.select(
        [telephone, kind < 0.28],
        [rng.uniform(3200, 3950, size), rng.uniform(3700, 7500, size)],
        rng.uniform(7400, 9000, size),
    )
    bottom_hz = np.where(telephone, rng.uniform(100, 330, size), rng.uniform(10, 130, size))
    low_pass = 1 / (1 + (BIN_HZ / top_hz) ** rng.uniform(25, 200, size))
    high_pass = 1 - 1 / (1 + (BIN_HZ / bottom_hz) ** rng.uniform(2, 10, size))
    return np.maximum(low_pass * high_pass, 1e-12), top_hz


def _tensor(values: np.ndarray) -> torch.Tensor:
    return torch.tensor(values, dtype=torch.float32)
