"""A wide-band spectrogram on the mel scale, fine enough in time to place a boundary."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from praat_capt.acoustics import SAMPLING_RATE

STEP_S = 0.002
HOP = round(STEP_S * SAMPLING_RATE)
BANDS = 24
FLOOR = 1e-7
"""The least power that counts, as a share of the loudest frame's."""

_WINDOW = 5 * HOP
_KNOTS_HZ = 700 * (np.geomspace(1 + 60 / 700, 1 + 7600 / 700, BANDS + 2) - 1)
CENTRES_HZ = _KNOTS_HZ[1:-1]


def _filters() -> tuple[np.ndarray, np.ndarray]:
    """One matrix for a frame's spectrum, and one to sum its squares into the bands."""
    hertz = np.arange(100, _KNOTS_HZ[-1], 100)
    waves = np.exp(2j * np.pi * np.outer(np.arange(_WINDOW), hertz) / SAMPLING_RATE)
    waves *= np.hanning(_WINDOW + 2)[1:-1, None]
    waves -= waves.mean(axis=0)  # deaf to a constant offset
    bands = np.array([np.interp(hertz, _KNOTS_HZ[n : n + 3], (0, 1, 0)) for n in range(BANDS)]).T
    return np.hstack([waves.real, waves.imag], dtype="f"), np.vstack([bands, bands], dtype="f")


_ANALYSIS, _SUMS = _filters()


def band_power(samples: np.ndarray) -> np.ndarray:
    """(frames, BANDS) at 16 kHz, where frame n is centred on the time n * STEP_S."""
    frames = sliding_window_view(np.pad(samples, _WINDOW // 2), _WINDOW)[: len(samples) : HOP]
    return (np.ascontiguousarray(frames) @ _ANALYSIS) ** 2 @ _SUMS


def relative_levels(power: np.ndarray) -> np.ndarray:
    """(BANDS, frames) of about unit size, whatever the recording's gain."""
    return np.log10(power.T / (power.sum(axis=1).max() + 1e-20) + FLOOR) / 2 + 2
