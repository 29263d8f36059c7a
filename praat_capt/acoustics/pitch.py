"""Fundamental frequency, by Praat's autocorrelation method."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import parselmouth
import soxr
from numpy.typing import ArrayLike

from praat_capt.acoustics import SAMPLING_RATE

STEP_S = 0.02
FLOOR_HZ = 65.0
CEILING_HZ = 600.0

_ANALYSIS_RATE = 4_000  # keeps three harmonics of the highest voice, at a fraction of the cost
_BLOCK_ROWS = 1_000
_MARGIN_S = 0.2  # lets Praat's path settle before the rows that are kept


@dataclass(frozen=True)
class PitchTrack:
    """`hz[n]` is the pitch at `start + n * STEP_S`, or NaN where there is no voicing."""

    start: float
    hz: np.ndarray

    def at(self, times: ArrayLike) -> np.ndarray:
        """Hz, as Praat reads a Pitch: interpolated, and NaN if the nearest frame is unvoiced."""
        position = np.clip((np.asarray(times, float) - self.start) / STEP_S, 0, len(self.hz) - 1)
        before, after = (
            self.hz[np.floor(position).astype(int)],
            self.hz[np.ceil(position).astype(int)],
        )
        share = position % 1
        between = before + share * (after - before)
        return np.where(np.isnan(between), np.where(share < 0.5, before, after), between)


def track_pitch(
    samples: Callable[[float, float], np.ndarray], start: float, end: float
) -> PitchTrack:
    """Track a recording block by block. `samples` gives any stretch of it at 16 kHz."""
    hz = np.empty(math.ceil((end - start) / STEP_S) + 1)
    for first in range(0, len(hz), _BLOCK_ROWS):
        block = hz[first : first + _BLOCK_ROWS]
        block[:] = _track_block(samples, start + first * STEP_S, len(block))
    hz[hz == 0] = np.nan
    return PitchTrack(start, hz)


def _track_block(
    samples: Callable[[float, float], np.ndarray], start: float, rows: int
) -> np.ndarray:
    # Praat centres its frames in the sound, so equal margins put them on the rows.
    margin_s = _MARGIN_S + 1.5 / FLOOR_HZ + STEP_S / 4
    wide = samples(start - margin_s, start + (rows - 1) * STEP_S + margin_s)
    narrow = soxr.resample(wide, SAMPLING_RATE, _ANALYSIS_RATE, "LQ")
    pitch = parselmouth.Sound(narrow.astype(float), _ANALYSIS_RATE).to_pitch_ac(
        time_step=STEP_S,
        pitch_floor=FLOOR_HZ,
        max_number_of_candidates=4,
        pitch_ceiling=CEILING_HZ,
    )
    skipped = (pitch.n_frames - rows) // 2
    return pitch.selected_array["frequency"][skipped : skipped + rows]
