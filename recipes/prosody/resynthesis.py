"""The same speech at another pace, on another melody or with its stress moved, by PSOLA."""

from collections.abc import Callable, Sequence

import numpy as np
import parselmouth
from parselmouth.praat import call

from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.acoustics.pitch import CEILING_HZ, FLOOR_HZ
from praat_capt.intervals import Interval

Melody = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From the times of the voiced frames and their semitones, to new semitones."""

_RAMP_S = 0.015


def resynthesised(
    samples: np.ndarray,
    melody: Melody | None = None,
    stretches: Sequence[tuple[float, float]] = (),
) -> np.ndarray:
    """`stretches` are the points of a duration tier: a time, and how much longer it becomes."""
    sound = parselmouth.Sound(samples.astype(float), SAMPLING_RATE)
    manipulation = call(sound, "To Manipulation", 0.01, FLOOR_HZ, CEILING_HZ)
    if melody:
        _replace_pitch(manipulation, melody)
    durations = call(manipulation, "Extract duration tier")
    for time, factor in stretches:
        call(durations, "Add point", time, factor)
    call([manipulation, durations], "Replace duration tier")
    # Praat cuts voiceless stretches at random.
    parselmouth.praat.run("random_initializeWithSeedUnsafelyButPredictably (1)")
    return call(manipulation, "Get resynthesis (overlap-add)").values[0]


def at_pace(samples: np.ndarray, pace: float) -> np.ndarray:
    return resynthesised(samples, stretches=[(0.0, 1 / pace)])


def with_range(samples: np.ndarray, share: float) -> np.ndarray:
    """A share of 0 is a monotone."""
    return resynthesised(samples, lambda _, st: np.median(st) + share * (st - np.median(st)))


def with_ending(samples: np.ndarray, last: Interval, movement_st: float) -> np.ndarray:
    """The pitch moves evenly through `last`, from the speaker's median."""

    def melody(times: np.ndarray, st: np.ndarray) -> np.ndarray:
        moved = np.median(st) + np.interp(times, [last.start, last.end], [0, movement_st])
        return np.where(times < last.start, st, moved)

    return resynthesised(samples, melody)


def with_stress_moved(
    samples: np.ndarray, moves: Sequence[tuple[Interval, Interval]], rng: np.random.Generator
) -> np.ndarray:
    """In each pair of vowels, the second becomes longer, louder and mostly higher than the first.

    The vowels keep their quality, so only these cues tell of the new stress.
    """
    stretches, decibels, peaks = [], [], []
    for old, new in moves:
        longer = np.sqrt(rng.uniform(1.3, 2.0) * old.duration / new.duration).clip(1, 2.5)
        louder = max(rng.uniform(2, 7) + _level(samples, old) - _level(samples, new), 0) / 2
        higher = rng.uniform(0.5, 2.5)
        for vowel, sign in ((old, -1), (new, 1)):
            stretches += _plateau(vowel, 1.0, longer**sign)
            decibels += _plateau(vowel, 0.0, sign * min(louder, 9))
        peaks.append((old, new, higher))

    def melody(times: np.ndarray, st: np.ndarray) -> np.ndarray:
        shifts = []
        for old, new, higher in peaks:
            at_old, at_new = np.interp([old.middle, new.middle], times, st)
            shift = np.clip((at_old - at_new) / 2 + higher, 0, 6)
            shifts += [*_plateau(old, 0.0, -shift), *_plateau(new, 0.0, shift)]
        return st + _through(shifts, times)

    gain = 10 ** (_through(decibels, np.arange(len(samples)) / SAMPLING_RATE) / 20)
    return resynthesised(samples * gain, melody, stretches)


def _replace_pitch(manipulation: parselmouth.Data, melody: Melody) -> None:
    tier = call(manipulation, "Extract pitch tier")
    if not call(tier, "Get number of points"):
        return
    times, hz = call(call(tier, "Down to TableOfReal", "Hertz"), "To Matrix").values.T
    call(tier, "Remove points between", 0, times[-1] + 1)
    for time, st in zip(times, melody(times, 12 * np.log2(hz)), strict=True):
        call(tier, "Add point", time, 2 ** (st / 12))
    call([manipulation, tier], "Replace pitch tier")


def _plateau(span: Interval, outside: float, inside: float) -> list[tuple[float, float]]:
    ramp = min(_RAMP_S, span.duration / 3)
    times = span.start - ramp, span.start + ramp, span.end - ramp, span.end + ramp
    return list(zip(times, (outside, inside, inside, outside), strict=True))


def _through(points: list[tuple[float, float]], times: np.ndarray) -> np.ndarray:
    return np.interp(times, *np.array(sorted(points)).T)


def _level(samples: np.ndarray, span: Interval) -> float:
    part = samples[round(span.start * SAMPLING_RATE) : round(span.end * SAMPLING_RATE)]
    return float(10 * np.log10(part.var() + 1e-10))
