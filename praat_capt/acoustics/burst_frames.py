"""The sound round a stop in 1 ms frames: a wide-band spectrogram, and the voice's waveform."""

import functools
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.acoustics.windowing import windows

HOP = SAMPLING_RATE // 1000
BAND_EDGES_HZ = (0, 250, 420, 600, 900, 1250, 1750, 2400, 3100, 3900, 5000, 6400, 8001)
FLOOR_DB = -75.0

_WINDOW = 6 * HOP
_RUMBLE = 16 * HOP
_LAGS = np.arange(4, 29)  # 500 to 71 Hz, at the voice band's 2 kHz
_CORRELATED = 20


def _filters() -> tuple[np.ndarray, np.ndarray]:
    """One matrix for a frame's spectrum and two low-passed samples, and one to sum the bands."""
    offsets = np.arange(_WINDOW) - _WINDOW // 2
    hertz = np.fft.rfftfreq(_WINDOW, 1 / SAMPLING_RATE)
    waves = np.hanning(_WINDOW)[:, None] * np.exp(
        2j * np.pi * np.outer(offsets, hertz) / SAMPLING_RATE
    )
    lags = offsets[:, None] - np.array([0, HOP // 2])
    low_pass = np.sinc(lags * 1500 / SAMPLING_RATE) * np.exp(-((lags / 20) ** 2))
    analysis = np.hstack([waves.real, waves.imag, low_pass / low_pass.sum(axis=0)])
    bands = np.array([(low <= hertz) & (hertz < high) for low, high in pairwise(BAND_EDGES_HZ)]).T
    return analysis.astype(np.float32), np.vstack([bands, bands]).astype(np.float32)


_ANALYSIS, _BANDS = _filters()


@dataclass(frozen=True)
class BurstFrames:
    """Frame n is n ms into the sound. Power is relative to the loudest frame's."""

    bands: np.ndarray
    """(frames, bands) power in a 6 ms window."""
    click: np.ndarray
    """Pre-emphasised power in the frame's own millisecond, which smears no burst."""
    voice: np.ndarray
    """(frames, 2) samples of the waveform below 750 Hz."""
    periodicity: np.ndarray
    """How well the next 10 ms of that waveform repeats a period later, up to 1."""

    def power(self, low_hz: float, high_hz: float) -> np.ndarray:
        """The power of the bands that start in this range."""
        return self.bands @ _starting_in(low_hz, high_hz)

    def stacked(self) -> np.ndarray:
        """(channels, frames), each channel of about unit size."""
        levels = decibels(np.column_stack([self.bands, self.click])) / 20 + 2
        envelope = (
            np.sqrt(moving_mean((self.voice[:, 0] ** 2 + self.voice[:, 1] ** 2) / 2, 9)) + 1e-3
        )
        shape = self.voice / envelope[:, None]
        return np.vstack([levels.T, shape.T, 3 * self.periodicity - 2], dtype=np.float32)


@functools.cache
def _starting_in(low_hz: float, high_hz: float) -> np.ndarray:
    return np.array([low_hz <= edge < high_hz for edge in BAND_EDGES_HZ[:-1]], np.float32)


def burst_frames(samples: np.ndarray) -> BurstFrames:
    """Analyse a whole number of milliseconds at 16 kHz."""
    samples = samples - moving_mean(samples, _RUMBLE + 1)
    padded = np.concatenate(
        [samples[_WINDOW // 2 : 0 : -1], samples, samples[: -_WINDOW // 2 : -1]]
    )
    analysed = windows(padded, _WINDOW, HOP).copy() @ _ANALYSIS
    voice = analysed[:, -2:].copy()
    bands = np.square(analysed, out=analysed)[:, :-2] @ _BANDS
    peak = (bands @ _starting_in(0, np.inf)).max() + 1e-20
    slope = np.diff(samples, prepend=samples[0]).reshape(-1, HOP)
    click = np.einsum("ij,ij->i", slope, slope) * (_WINDOW / peak)
    voice *= np.sqrt(_WINDOW**2 / 8 / peak)
    return BurstFrames(bands / peak, click, voice, _periodicity(voice.ravel()))


def decibels(power: np.ndarray) -> np.ndarray:
    return 10 * np.log10(power + 10 ** (FLOOR_DB / 10))


def moving_mean(values: np.ndarray, width: int) -> np.ndarray:
    """A centred mean over an odd number of values, which repeats at the ends."""
    sums = np.concatenate([[0], np.cumsum(values, dtype=np.float64)])
    means = ((sums[width:] - sums[:-width]) / width).astype(np.float32)
    return np.concatenate([means[:1].repeat(width // 2), means, means[-1:].repeat(width // 2)])


def _periodicity(voice: np.ndarray) -> np.ndarray:
    padded = np.concatenate([voice, np.zeros(_CORRELATED + _LAGS[-1], np.float32)])
    later = windows(padded, len(voice) + _CORRELATED)
    products = later[_LAGS[0] :] * later[0]
    in_frames = products[:, ::2] + products[:, 1::2]
    twos, count = in_frames[:, :-1] + in_frames[:, 1:], len(voice) // 2
    sums = sum(twos[:, n : n + count] for n in range(0, _CORRELATED // 2, 2))
    scales = (np.convolve(padded**2, np.ones(_CORRELATED, np.float32), "valid") + 1e-7) ** -0.5
    lagged = windows(scales, len(voice))[_LAGS[0] : _LAGS[-1] + 1, ::2]
    return (sums * lagged).max(axis=0) * scales[: len(voice) : 2]
