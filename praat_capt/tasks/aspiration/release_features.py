"""What the `capt` classifier reads of a stop: its timing, and the sound before and after."""

import numpy as np

from praat_capt.acoustics.burst_frames import BurstFrames, decibels
from praat_capt.tasks.aspiration.decoding import Landmarks

RELEASE = "release"
"""The feature set's name in a model card."""

_BAND_STARTS = (0, 2, 4, 6, 8, 10)
"""Six broad bands, from 0, 420, 900, 1750, 3100 and 5000 Hz."""
_APPROACH = (-160, -120, -90, -70, -50, -30, -15)
"""The edges of the stretches that show how long the closure is, and what sound it follows."""


def release_features(frames: BurstFrames, landmarks: Landmarks, span_ms: float) -> np.ndarray:
    """Neither the phone's label nor its neighbours' are among these.

    A breathy release, as in a four-way contrast, shows in the three stretches of the vowel.
    """
    burst, vowel, lead = landmarks.burst, landmarks.vowel, landmarks.lead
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
    tracks = np.column_stack([np.add.reduceat(frames.bands, _BAND_STARTS, 1), frames.periodicity])
    means = np.array([tracks[a:b].sum(axis=0) / (b - a) for a, b in zip(starts, ends, strict=True)])
    loudest = means[len(_APPROACH) :, :-1].sum(axis=1).max()  # from the burst on
    levels = decibels(means[:, :-1]) - decibels(loudest)
    return np.concatenate([timing, levels.ravel() / 20 + 1, means[:, -1]], dtype=np.float32)
