"""What the models of Piotrowska et al. (2018) read of a stop: its phone interval, at 16 kHz."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from praat_capt.recording import Recording
from praat_capt.transcription import Phone, Transcription

TIME_DOMAIN_NAMES = (
    "samples",
    "rms",
    "temporal_centroid",
    "over_rms",
    "over_2_rms",
    "over_3_rms",
)

_SURROUNDINGS_S = 0.15
_WINDOW = 128
_HOP = 32
_SPECTROGRAM_SAMPLES = 3200
_TINY = 1e-9


def time_domain(
    recording: Recording, _: Transcription, phones: Sequence[Phone], __: dict[str, Any]
) -> list[np.ndarray]:
    """The paper's six features, in the order of TIME_DOMAIN_NAMES."""
    return [_time_domain(recording, phone) for phone in phones]


def spectrograms(
    recording: Recording, _: Transcription, phones: Sequence[Phone], __: dict[str, Any]
) -> list[np.ndarray]:
    """(2, times, frequencies): the standardised amplitude and phase of the stop's last 200 ms."""
    return [_spectrograms(recording.samples(phone.start, phone.end)) for phone in phones]


FEATURE_SETS = {"time-domain": time_domain, "spectrograms": spectrograms}


def _time_domain(recording: Recording, phone: Phone) -> np.ndarray:
    samples = recording.samples(phone.start, phone.end)
    around = recording.samples(phone.start - _SURROUNDINGS_S, phone.end + _SURROUNDINGS_S)
    rms, energy = _rms(samples), np.square(samples)
    centroid = energy @ np.arange(len(samples)) / (energy.sum() or 1)
    over = [np.count_nonzero(np.abs(samples) > times * rms) for times in (1, 2, 3)]
    # Against its surroundings, or the microphone's gain would be a feature.
    return np.array([len(samples), rms / (_rms(around) or 1), centroid, *over], np.float32)


def _rms(samples: np.ndarray) -> float:
    return float(np.sqrt(np.square(samples).sum() / max(len(samples), 1)))


def _spectrograms(samples: np.ndarray) -> np.ndarray:
    kept = samples[-_SPECTROGRAM_SAMPLES:]
    padded = np.pad(kept, (0, _SPECTROGRAM_SAMPLES - len(kept)))
    spectra = np.fft.rfft(sliding_window_view(padded, _WINDOW)[::_HOP] * np.hamming(_WINDOW))
    planes = np.stack([np.abs(spectra), np.angle(spectra)])
    planes -= planes.mean(axis=(1, 2), keepdims=True)
    return (planes / (planes.std(axis=(1, 2), keepdims=True) + _TINY)).astype(np.float16)
