"""Mel-frequency cepstral coefficients of 16 kHz speech, with HTK's usual settings."""

import functools

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from praat_capt.acoustics import SAMPLING_RATE

STEP_S = 0.01

_STEP = 160
_WINDOW = 400
_FFT = 512
_FILTERS = 26
_CEPSTRA = 12
_PRE_EMPHASIS = 0.97
_FLOOR = 1e-8
_RMS = 0.0632  # 70 dB in Praat


def mfcc(samples: np.ndarray) -> np.ndarray:
    """(rows, 13): log energy and 12 cepstra of a 25 ms window centred on each 10 ms.

    The sound is first scaled to 70 dB, so its loudness changes nothing. There is at least one row.
    """
    rows = max(round(len(samples) / _STEP), 1)
    power = float(np.square(samples).sum()) / max(len(samples), 1)
    margin = (_WINDOW - _STEP) // 2
    signal = np.pad(samples * (_RMS / (power**0.5 or 1)), (margin + 1, _WINDOW))
    emphasised = signal[1:] - _PRE_EMPHASIS * signal[:-1]
    windows = sliding_window_view(emphasised, _WINDOW)[::_STEP][:rows] * np.hamming(_WINDOW)
    spectra = np.abs(np.fft.rfft(windows, _FFT)) ** 2 / _FFT
    cepstra = np.log(spectra @ _mel_filters() + _FLOOR) @ _cosines()
    return np.column_stack([np.log(spectra.sum(axis=1) + _FLOOR), cepstra]).astype(np.float32)


def deltas(rows: np.ndarray) -> np.ndarray:
    """Each column's slope per row, by regression over two rows on either side."""
    held = np.pad(rows, ((2, 2), (0, 0)), mode="edge")
    return (held[3:-1] - held[1:-3] + 2 * (held[4:] - held[:-4])) / 10


@functools.cache
def _mel_filters() -> np.ndarray:
    """(FFT bins, filters): triangles that are evenly spaced in mels."""
    mels = np.log1p(np.fft.rfftfreq(_FFT, 1 / SAMPLING_RATE) / 700)
    positions = mels / mels[-1] * (_FILTERS + 1)
    return np.maximum(1 - np.abs(positions[:, None] - np.arange(1, _FILTERS + 1)), 0)


@functools.cache
def _cosines() -> np.ndarray:
    """(filters, cepstra): the orthonormal DCT-II, without its constant term."""
    phases = np.outer(np.arange(_FILTERS) + 0.5, np.arange(1, _CEPSTRA + 1)) * np.pi / _FILTERS
    return np.cos(phases) * np.sqrt(2 / _FILTERS)
