"""Voicing in a stop's closure and after a voiced release. Times are frames: milliseconds."""

import numpy as np

from praat_capt.acoustics.burst_frames import BurstFrames, decibels, moving_mean

_AHEAD = 15
"""Periodicity looks about this far ahead."""
_WITHOUT_HUM = np.eye(7)[3] - 1 / 7
_SMOOTHING = np.ones(9) / 9
_AUDIBLE_DB = -28
_PERIODIC = 0.7
_FAINTEST_DB = -36
_PAUSE_OVER_BAR_DB = 10
_ABOVE_PAUSE_DB = 9
_LOUDEST_FORMANTS_DB = -18
_SHORTEST_BAR = 20
_LONGEST_GAP = 150
_LEAST_SHARE = 0.3
_CLOSED_DB = 20
_SHORTEST_BREATH = 25
_LONGEST_BREATH = 160
_MODAL_DB = 5
_BREATH_DB = 8


def bar_start(frames: BurstFrames, pause: slice, burst: int) -> int | None:
    """When a voice bar rises out of a pause, however soon before the burst it dies."""
    closure = slice(pause.stop, max(burst - _AHEAD // 2, 0))
    if pause.start >= pause.stop or closure.stop - closure.start < _SHORTEST_BAR:
        return None
    level = _level(frames, 0, burst)
    quiet = np.median(level[pause])
    audible = level[closure] > max(quiet + _ABOVE_PAUSE_DB, _FAINTEST_DB)
    periodic = moving_mean(frames.periodicity, 9)[closure] > _PERIODIC + 0.1
    bar = closure.start + np.flatnonzero(audible & periodic)
    if len(bar) < _SHORTEST_BAR or burst - bar[-1] > _LONGEST_GAP:
        return None
    if len(bar) < _LEAST_SHARE * (burst - bar[0]):
        return None
    faint = max(quiet + _ABOVE_PAUSE_DB / 2, np.median(level[bar]) - 20)
    before = np.flatnonzero(level[pause.start : bar[0]] <= faint)
    if not len(before):
        return None
    start = pause.start + int(before[-1]) + 2
    # An earlier syllable, such as "the", has a vowel's formants or a consonant's hiss before them.
    formants, hiss = moving_mean(frames.power(600, 3100), 9), frames.power(1750, 8000)
    if decibels(formants[start : bar[-1]].max()) > _LOUDEST_FORMANTS_DB:
        return None
    has_hissed = decibels(hiss[pause].mean()) > decibels(np.median(hiss[bar])) + _PAUSE_OVER_BAR_DB
    return None if has_hissed else start


def voiced_share(frames: BurstFrames, start: int, burst: int) -> float | None:
    """How much of a closure has a voice bar."""
    periodic = frames.periodicity[start : max(burst - _AHEAD, 0)] > _PERIODIC
    if not periodic.any():
        return 0.0 if len(periodic) else None
    audible = _level(frames, start, burst)[: len(periodic)] > _AUDIBLE_DB
    return np.count_nonzero(periodic & audible) / len(periodic)


def first_voiced(frames: BurstFrames, start: int, burst: int) -> int | None:
    """Where the last stretch of voicing in a closure begins, however faint or brief it is."""
    closure = slice(start, max(burst - _AHEAD // 2, start))
    is_voiced = (_level(frames, 0, len(frames.click)) > _FAINTEST_DB) & (
        moving_mean(frames.periodicity, 9) > _PERIODIC
    )
    voiced = start + np.flatnonzero(is_voiced[closure])
    after_gaps = np.flatnonzero(np.diff(voiced) > _SHORTEST_BAR) + 1
    voiced = voiced[after_gaps.max(initial=0) :]
    return int(voiced[0]) if len(voiced) >= _AHEAD else None


def soft_release(frames: BurstFrames, closure: slice, latest: int) -> int | None:
    """Where the formants return after a closure, unless it is as shallow as an approximant's."""
    level = decibels(moving_mean(frames.power(600, 3100), 9))[:latest]
    if closure.start >= closure.stop:
        return None
    deepest = closure.start + int(level[closure].argmin())
    rising = level[deepest : closure.stop + 40] - level[deepest]
    if rising.max() < _CLOSED_DB:
        return None
    return deepest + int(np.argmax(rising > rising.max() / 2))


def breath_end(frames: BurstFrames, vowel: int, latest: int) -> int:
    """A breathy release has weak formants, and ends when they come near the vowel's."""
    after = slice(vowel, max(min(vowel + _LONGEST_BREATH, latest), vowel + 1))
    formants = decibels(moving_mean(frames.power(420, 3100), 11))[after]
    # The next syllable may well be louder.
    settled = formants[_SHORTEST_BREATH:]
    fallen = np.flatnonzero(settled < np.maximum.accumulate(settled) - _BREATH_DB)
    formants = formants[: _SHORTEST_BREATH + fallen[0]] if len(fallen) else formants
    weakness = formants.max() - formants
    end = int(np.argmax(weakness < _MODAL_DB))
    is_breathy = end >= _SHORTEST_BREATH and np.median(weakness[:end]) > _BREATH_DB
    return vowel + end if is_breathy else vowel


def _level(frames: BurstFrames, start: int, end: int) -> np.ndarray:
    """Below 420 Hz, and without mains hum, which would pass for a voice."""
    voice = (frames.voice[start:end, 0] + frames.voice[start:end, 1]) / 2
    above_hum = 2 * np.convolve(voice, _WITHOUT_HUM, "same") ** 2
    powers = (frames.power(0, 420)[start:end], above_hum)
    return decibels(np.minimum(*(np.convolve(power, _SMOOTHING, "same") for power in powers)))
