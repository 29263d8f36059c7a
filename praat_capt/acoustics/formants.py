"""One vowel's formants, exactly as Praat's "To Formant (burg)" gives them."""

import math
from dataclasses import dataclass

import numpy as np
import parselmouth

from praat_capt.acoustics.resampling import downsampled
from praat_capt.intervals import Interval

WINDOW_S = 0.025
"""Praat's default. Its Gaussian window is twice as long as this."""
PRE_EMPHASIS_HZ = 50.0
FORMANTS = 4
PERCENTS = (10, 20, 30, 40, 50, 60, 70, 75, 80, 90)
"""Where a vowel is measured, as percentages of its duration."""

_SLACK_S = 0.0005  # so that rounding to samples never costs a frame


@dataclass(frozen=True, slots=True)
class BurgSetting:
    ceiling_hz: float
    n_formants: float


@dataclass(frozen=True, slots=True)
class Framing:
    """An excerpt and a time step. Five decimals at most, so that a user can type the same."""

    start: float
    end: float
    time_step: float

    @classmethod
    def of(cls, vowel: Interval) -> "Framing":
        """What puts Praat's frames at 10, 20 ... 90% of a vowel."""
        return cls.around(vowel.middle, round(vowel.duration / 10, 5), 4)

    @classmethod
    def around(cls, middle: float, time_step: float, frames_each_side: int) -> "Framing":
        reach = WINDOW_S + frames_each_side * time_step + _SLACK_S
        return cls(round(middle - reach, 5), round(middle + reach, 5), time_step)


@dataclass(frozen=True, slots=True)
class Track:
    """F1 to F4 through a vowel. Arrays are (times, formants), with NaN where Praat finds none."""

    times: np.ndarray
    hz: np.ndarray
    bandwidths_hz: np.ndarray

    @classmethod
    def unmeasured(cls, vowel: Interval) -> "Track":
        missing = np.full((len(PERCENTS), FORMANTS), math.nan)
        return cls(times_in(vowel), missing, missing)

    def lowest(self, count: int) -> "Track":
        """Only the first `count` formants."""
        kept = np.where(np.arange(FORMANTS) < count, 1, math.nan)
        return Track(self.times, self.hz * kept, self.bandwidths_hz * kept)


def times_in(vowel: Interval, percents: tuple[int, ...] = PERCENTS) -> np.ndarray:
    return vowel.start + vowel.duration * np.array(percents) / 100


def large_offset(samples: np.ndarray) -> np.ndarray:
    """The last axis's mean where it exceeds the SD, or else 0. Burg would spend F1 on it."""
    count = samples.shape[-1]
    mean = samples.sum(axis=-1) / count
    return mean * (2 * count * mean**2 > np.einsum("...i,...i", samples, samples))


def burg(
    excerpt: parselmouth.Sound, setting: BurgSetting, time_step: float, times: np.ndarray
) -> Track:
    """Analyse an excerpt, and read it as "Get value at time" does, with linear interpolation."""
    if offset := float(large_offset(excerpt.values[0])):
        excerpt = excerpt - offset
    formant = downsampled(excerpt, 2 * setting.ceiling_hz).to_formant_burg(
        time_step, setting.n_formants, setting.ceiling_hz, WINDOW_S, PRE_EMPHASIS_HZ
    )
    points = [(number, time) for time in times.tolist() for number in range(1, FORMANTS + 1)]
    hz, bandwidths = (
        np.reshape([read(*point) for point in points], (-1, FORMANTS))
        for read in (formant.get_value_at_time, formant.get_bandwidth_at_time)
    )
    return Track(times, hz, bandwidths)
