"""What Praat's Burg analysis would give under many settings, from one spectrum per frame.

Praat's window dies away at its ends, where Burg's method comes to the autocorrelation method.
And cutting the power spectrum at a ceiling stands in for resampling (Makhoul 1975). These
previews only rank the settings: the values that users get come from Praat itself.
"""

import functools
from collections.abc import Callable

import numpy as np

from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.acoustics.formants import (
    FORMANTS,
    PRE_EMPHASIS_HZ,
    WINDOW_S,
    BurgSetting,
    large_offset,
)
from praat_capt.acoustics.poles import pole_angles

FRAME_SAMPLES = round(2 * WINDOW_S * SAMPLING_RATE) + 1
"""One more than the window, for the pre-emphasis."""
_FFT = 1024
BIN_HZ = np.fft.rfftfreq(_FFT, 1 / SAMPLING_RATE)

_MARGIN_HZ = 50  # Praat drops a pole this close to zero or the ceiling
_SILENCE = 1e-20


def power_spectra(frames: np.ndarray) -> np.ndarray:
    """(..., FRAME_SAMPLES) at 16 kHz to (..., BIN_HZ), pre-emphasised and windowed as in Praat."""
    emphasised = frames[..., 1:] - np.float32(_emphasis(SAMPLING_RATE)) * frames[..., :-1]
    position = np.linspace(-0.5, 0.5, FRAME_SAMPLES + 1, dtype=np.float32)[1:-1]
    spectra = np.fft.rfft(emphasised * np.exp(-48 * position**2), _FFT)
    return spectra.real**2 + spectra.imag**2 + _SILENCE


def spectra_at(samples: Callable[[float, float], np.ndarray], times: np.ndarray) -> np.ndarray:
    """The power spectra centred on some times. `samples` gives any stretch of sound at 16 kHz."""
    starts = times.ravel() - WINDOW_S - 1 / SAMPLING_RATE
    frames = [samples(start, start + FRAME_SAMPLES / SAMPLING_RATE) for start in starts.tolist()]
    stacked = np.reshape(frames, (*times.shape, FRAME_SAMPLES))
    return power_spectra(stacked - large_offset(stacked)[..., None])


def preview(
    spectra: np.ndarray, settings: tuple[BurgSetting, ...], wanted: np.ndarray | bool = True
) -> np.ndarray:
    """(..., settings, F1 to F4) in Hz, with NaN for a formant that an analysis does not find.

    Finding the poles is most of the work, and `wanted` limits it to some (..., settings).
    """
    orders = np.array([round(2 * setting.n_formants) for setting in settings])
    ceilings_hz = tuple(setting.ceiling_hz for setting in settings)
    shape = (*spectra.shape[:-1], len(settings))
    lags = spectra.reshape(-1, len(BIN_HZ)).astype(float) @ _to_lags(ceilings_hz, orders.max())
    wanted = np.broadcast_to(wanted, shape)
    which = np.nonzero(wanted)[-1]
    predictors = _levinson(lags.reshape(*shape, orders.max() + 1)[wanted], orders[which])
    hz = np.full((*shape, FORMANTS), np.nan)
    hz[wanted] = _formants(predictors, np.array(ceilings_hz)[which, None])[:, :FORMANTS]
    return hz


def _emphasis(rate: float) -> float:
    return float(np.exp(-2 * np.pi * PRE_EMPHASIS_HZ / rate))


def _emphasis_gain(rate: float) -> np.ndarray:
    return np.abs(1 - _emphasis(rate) * np.exp(-2j * np.pi * BIN_HZ / rate)) ** 2


@functools.lru_cache(maxsize=32)
def _to_lags(ceilings_hz: tuple[float, ...], order: int) -> np.ndarray:
    """The matrix from a spectrum to its autocorrelation after resampling to each ceiling."""
    matrices = []
    for ceiling in ceilings_hz:
        inside = np.clip((ceiling - BIN_HZ) / BIN_HZ[1] + 0.5, 0, 1) * np.where(BIN_HZ, 1, 0.5)
        weights = inside * _emphasis_gain(2 * ceiling) / _emphasis_gain(SAMPLING_RATE)
        angles = np.outer(np.pi * BIN_HZ / ceiling, np.arange(order + 1))
        matrices.append(weights[:, None] * np.cos(angles))
    return np.hstack(matrices)


def _levinson(lags: np.ndarray, orders: np.ndarray) -> np.ndarray:
    """The prediction coefficients of each row of autocorrelations, with zeros past its order."""
    lags = lags.T.copy()  # so that each sum runs over all the rows at once
    predictor, error = np.zeros_like(lags[1:]), lags[0] * (1 + 1e-12)
    for order in range(len(predictor)):
        known = predictor[:order]
        explained = np.einsum("ij,ij->j", known, lags[order:0:-1])
        predictor[order] = reflection = (lags[order + 1] - explained) / error * (order < orders)
        known -= reflection * known[::-1]
        error *= 1 - reflection**2
    return predictor.T


def _formants(predictors: np.ndarray, ceilings_hz: np.ndarray) -> np.ndarray:
    hz = pole_angles(predictors) / np.pi * ceilings_hz
    return np.sort(np.where((hz >= _MARGIN_HZ) & (hz <= ceilings_hz - _MARGIN_HZ), hz, np.nan))
