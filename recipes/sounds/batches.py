"""Stretches of speech at another pace, in another voice, room and microphone.

All is done to the log-mel rows, which is far cheaper than doing it to the sound.
"""

import functools
import random
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from recipes.encoder.spectrum import MEL_BANDS, RATE, LogMel, bin_frequencies, mel_filters
from recipes.sounds.spectra import class_weights
from recipes.sounds.splicing import Splicer, Way

ROWS = 256
_FILTERS = mel_filters(bin_frequencies())
_HZ = bin_frequencies() @ _FILTERS / _FILTERS.sum(0)


def batch(
    sources: Sequence[tuple[Splicer, Way]], draw: random.Random, varied: bool = True
) -> tuple[Tensor, Tensor]:
    """(sources, ROWS, bands) log-mel rows, and how far each class counts as right in each."""
    mels, classes = [], []
    for splicer, way in sources:
        # Learners, and anyone who reads a word list, are slow.
        step = 1 / draw.triangular(0.8, 1.9, 1) if varied and draw.random() < 0.6 else 1
        places = np.arange(ROWS) * step
        mel, labels = splicer.stretch(int(places[-1]) + 2, way, draw)
        earlier, share = places.astype(int), (places % 1).astype(np.float32)[:, None]
        mel = mel.astype(np.float32)
        mels.append(mel[earlier] * (1 - share) + mel[earlier + 1] * share)
        classes.append(np.stack([class_weights(*labels[n]) for n in places.round().astype(int)]))
    rows = torch.from_numpy(np.stack(mels))
    return _recorded(_in_other_voices(rows)) if varied else rows, torch.tensor(np.stack(classes))


def _uniform(like: Tensor, low: float, high: float) -> Tensor:
    return low + (high - low) * torch.rand(len(like), 1, 1)


def _chance(like: Tensor, probability: float) -> Tensor:
    return _uniform(like, 0, 1) < probability


def _in_other_voices(mel: Tensor) -> Tensor:
    """The vocal tract is up to a quarter shorter, as a child's is."""
    scales = 1 + _uniform(mel, -0.12, 0.28) * _uniform(mel, 0, 1)
    places = np.interp(_HZ / scales, _HZ, np.arange(MEL_BANDS)).astype(np.float32)
    distances = torch.from_numpy(places) - torch.arange(MEL_BANDS)[:, None]
    return mel @ (1 - distances.abs()).clamp(min=0)


def _recorded(mel: Tensor) -> Tensor:
    power = _in_rooms(10 ** (4 * mel - 4))
    start = int(torch.randint(len(_white_noise()) - len(mel) * ROWS, ()))
    noise = _white_noise()[start : start + len(mel) * ROWS].view_as(mel) * _colours(mel, 8, -7, 1)
    noise = torch.where(_chance(mel, 0.1), power.roll(1, 0) + power.roll(2, 0), noise)
    level = 10 ** (_uniform(mel, -45, -12) / 10) * _chance(mel, 0.5)
    power = power + noise * level * power.mean((1, 2), True) / noise.mean((1, 2), True)
    power = _denoised(power)
    top = torch.where(_chance(mel, 0.15), _uniform(mel, 3600, 7800), 1e5)
    bottom = _uniform(mel, 40, 300) * _chance(mel, 0.3)
    passed = torch.sigmoid((top - _HZ) / 40) / (1 + (bottom / _HZ) ** 6)
    heard = torch.log10(power * _colours(mel, 4, -2.5, 2.5) * passed + 1e-20) / 4
    # The loudest row of a whole piece may lie outside this stretch.
    peak = heard.amax((1, 2), True) + _uniform(mel, 0, 0.15)
    return (heard - peak).clamp(min=-7.5 / 4) + 1.15


def _denoised(power: Tensor) -> Tensor:
    """Laptops and telephones turn down whatever is weak, and so consonants too."""
    threshold = power.mean(1, True) * 10 ** (_uniform(power, -30, -8) / 10) * _chance(power, 0.25)
    return power * (power / (power + threshold + 1e-20)) ** _uniform(power, 0.5, 2)


def _in_rooms(power: Tensor) -> Tensor:
    lags = (torch.arange(ROWS)[:, None] - torch.arange(ROWS)).float()
    decay = 10 ** (-6 * (lags.abs() / 100 / _uniform(power, 0.1, 0.7)).clamp(max=2)) * (lags > 0)
    level = 10 ** (_uniform(power, -18, 0) / 10) * _chance(power, 0.3)
    echoes = decay @ power / decay[:, -1:].sum(2, True)
    return power + level * echoes * _white_noise()[:ROWS]


def _colours(like: Tensor, ripple_db: float, lowest_tilt: float, highest_tilt: float) -> Tensor:
    """Gains in power for each band. A tilt is in dB an octave."""
    knots = torch.randn(len(like), 1, 9) * _uniform(like, 0, ripple_db)
    ripple = functional.interpolate(knots, MEL_BANDS, mode="linear", align_corners=True)
    tilt = torch.log2(_HZ / 1000 + 0.1) * _uniform(like, lowest_tilt, highest_tilt)
    return 10 ** ((ripple + tilt) / 10)


@functools.cache
def _white_noise() -> Tensor:
    samples = torch.randn(1, 200 * RATE, generator=torch.Generator().manual_seed(0))
    power = 10 ** (4 * LogMel()(samples)[0])
    return power / power.mean(0)
