"""What the classifiers read of a stop.

`capt` reads its timing and the sound around it. Those of Piotrowska et al. (2018) read its phone
interval, at 16 kHz.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from praat_capt.acoustics.burst_frames import BurstFrames, decibels
from praat_capt.recording import Recording
from praat_capt.tasks.aspiration.decoding import Landmarks
from praat_capt.transcription import Phone, Transcription

RELEASE = "release"
"""The feature set's name in a model card."""

_BAND_STARTS = (0, 2, 4, 6, 8, 10)
"""Six broad bands, from 0, 420, 900, 1750, 3100 and 5000 Hz."""
_APPROACH = (-160, -120, -90, -70, -50, -30, -15)
"""The edges of the stretches that show how long the closure is, and what sound it follows."""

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


def release_features(frames: BurstFrames, landmarks: Landmarks, span_ms: float) -> np.ndarray:
    """Neither the phone's label nor its neighbours' are among these.

    A breathy release, as in a four-way contrast, shows in the three stretches of the vowel.
    """
    burst, vowel, lead = landmarks.burst, landmarks.pulse, landmarks.lead
    if burst is None:
        burst, lag = len(frames.click) // 2, 0
    else:
        lag = vowel - burst if vowel else round(span_ms) if lead is None else 0
    timing = (
        landmarks.burst is not None,
        vowel is not None,
        landmarks.prevoiced,
        0 if lead is None else (burst - lead) / 100,
        lag / 50,
        np.log((lag + 5) / 35),
    )
    starts = np.array([*_APPROACH[:-1], -25, 0, lag // 4, lag // 2, lag, lag + 15, lag + 40])
    ends = np.array([*_APPROACH[1:], -5, 8, lag // 2, lag, lag + 15, lag + 40, lag + 80])
    starts = (burst + starts).clip(0, len(frames.click) - 1)
    ends = (burst + ends).clip(starts + 1, len(frames.click))
    times = np.arange(len(frames.click))
    inside = ((starts[:, None] <= times) & (times < ends[:, None])).astype(np.float32)
    sums = np.add.reduceat(inside @ frames.bands, _BAND_STARTS, 1), inside @ frames.periodicity
    means = np.column_stack(sums) / (ends - starts)[:, None]
    loudest = means[len(_APPROACH) :, :-1].sum(axis=1).max()  # from the burst on
    levels = decibels(means[:, :-1]) - decibels(loudest)
    return np.concatenate([timing, levels.ravel() / 20 + 1, means[:, -1]], dtype=np.float32)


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
