"""A stop's burst and voicing onset, and measures on either side. Times are frames: milliseconds."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import parselmouth
from numpy.lib.stride_tricks import sliding_window_view

from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.acoustics.burst_frames import BurstFrames, decibels, moving_mean

_QUIET_MS = 14
_WEAKEST_RISE_DB = 6.0
_LONGEST_LAG_MS = 200
_RINGING_MS = 8
"""So soon after a burst, a swing may be its own."""
_OVER_BREATH = 4
_LONGEST_REST = 0.7
"""Of a period."""
_CYCLE_LEVELS = 10 ** (np.array([-9, -12, -15, -18]) / 20)
"""Of the vowel's peaks. With one level alone, the answer would jump by whole cycles."""

ONSET_S = 0.07
"""How much of a vowel `voice_quality` wants."""

_SHORTEST_CLOSURE = 15
_SHALLOWEST_CLOSURE_DB = 10
_FADED_DB = 20


@dataclass(frozen=True)
class Detection:
    burst: int
    """The last quiet frame, where a phonetician puts the mark."""
    voicing: int | None
    """When the voice starts after the burst, whatever it did in the closure."""
    rise_db: float
    """How far the burst stands above the closure."""


def detect(frames: BurstFrames, first: int, last: int) -> Detection | None:
    """The sharpest rise of high frequencies between two frames, or None if there is no burst."""
    click = decibels(frames.click)
    first, last = max(first, _QUIET_MS + 1), min(last, len(click) - 4)
    if last <= first:
        return None
    before = sliding_window_view(click, _QUIET_MS).max(axis=1)[first - _QUIET_MS - 1 :]
    after = sliding_window_view(click, 3).mean(axis=1)[first:last]
    rise = after - before[: len(after)]
    if rise.max() < _WEAKEST_RISE_DB:
        return None
    burst = first + int(np.argmax(rise >= max(_WEAKEST_RISE_DB, rise.max() / 2)))
    burst += int(np.argmax(click[burst : burst + 3] >= before[burst - first] + _WEAKEST_RISE_DB))
    return Detection(burst - 1, voicing_onset(frames, burst), float(rise.max()))


def voicing_onset(frames: BurstFrames, burst: int, below_db: float = 6) -> int | None:
    """The end of the first periodic frame whose low frequencies come this near the vowel's."""
    lag = slice(burst + 5, burst + _LONGEST_LAG_MS)
    level = decibels(moving_mean(frames.power(0, 1250), 3))[lag]
    periodic = (np.roll(moving_mean(frames.periodicity, 15), -7)[lag] > 0.8) & (level > -35)
    if not periodic.any():
        return None
    voice = int(np.argmax(periodic & (level > level[periodic].max() - 22)))
    strong = periodic[voice:] & (level[voice:] > level[voice : voice + 40].max() - below_db)
    return lag.start + voice + int(np.argmax(strong)) + 1


def first_cycle(frames: BurstFrames, burst: int, pulse: int) -> float:
    """Where the swings start that lead unbroken to the first full pulse, up to a period before."""
    voice, at = frames.voice.ravel(), 2 * pulse  # two samples to a frame
    vowel = voice[at : at + 70]
    period = 5 + int(np.correlate(vowel, vowel[: len(vowel) - 30])[5:29].argmax())
    first = max(2 * (burst + _RINGING_MS), at - period - 1)
    swings, starts = np.abs(voice[first : at + 6]), []
    breath = np.abs(voice[2 * max(burst + _RINGING_MS, pulse - 50) : max(at - 24, 0)])
    floor = _OVER_BREATH * np.sort(breath)[len(breath) // 2] if len(breath) > 10 else 0
    for level in np.maximum(np.abs(vowel[:60]).max() * _CYCLE_LEVELS, floor):
        over = (swings > level).nonzero()[0].tolist()
        after_rests = [b for a, b in pairwise(over) if b - a > _LONGEST_REST * period]
        starts.append(first + (over[:1] + after_rests)[-1] if over else at)
    return min(sum(starts) / len(starts) / 2, pulse)


def closure_start(frames: BurstFrames, earliest: int, burst: int, faintest_db: float) -> int | None:
    """When the previous sound's formants fade, or None if no sound is heard after `earliest`."""
    earliest, last = max(earliest, 0), burst - _SHORTEST_CLOSURE // 2
    if last - earliest < 2 * _SHORTEST_CLOSURE:
        return None
    level = moving_mean(decibels(frames.power(600, 8000)[earliest : burst - 3]), 9)[
        : last - earliest
    ]
    floor, peak = level[-2 * _SHORTEST_CLOSURE :].min(), level.max()
    if peak - floor < _SHALLOWEST_CLOSURE_DB or peak < faintest_db:
        return None
    loud = level > max(peak - _FADED_DB, (peak + floor) / 2)
    falls = np.flatnonzero(loud[:-1] & ~loud[1:])
    start = earliest + int(falls[-1]) + 1 if len(falls) else burst
    return start if burst - start >= _SHORTEST_CLOSURE else None


def release_end(frames: BurstFrames, burst: int, latest: int) -> int:
    """When the noise of a release that leads to no vowel has faded."""
    level = decibels(frames.power(600, 8000)[burst:latest])
    return burst + int(np.flatnonzero(level > level.max() - _FADED_DB)[-1]) + 1


def voice_quality(onset: np.ndarray) -> tuple[float, float] | tuple[None, None]:
    """The f0 in Hz and H1-H2 in dB at the start of a vowel's samples, if it is periodic there."""
    pitch = parselmouth.Sound(onset, SAMPLING_RATE).to_pitch_ac(0.01, 65, pitch_ceiling=600)
    f0 = float(pitch.selected_array["frequency"][0])
    if not f0:
        return None, None
    periods = onset[: round(max(4 / f0, 0.025) * SAMPLING_RATE)]
    size = 4096
    spectrum = np.abs(np.fft.rfft(periods * np.hanning(len(periods)), size)[: size // 8]) + 1e-12
    step = f0 * size / SAMPLING_RATE
    h1, h2 = (spectrum[round(n * step * 0.9) : round(n * step * 1.1) + 1].max() for n in (1, 2))
    return f0, float(20 * np.log10(h1 / h2))
