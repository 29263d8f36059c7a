"""Where the textbook cues put a boundary, given an aligner's guess. Times are 2 ms frames."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d, uniform_filter1d

from praat_capt.acoustics.bands import CENTRES_HZ, FLOOR
from praat_capt.phones.manners import AFFRICATE, PAUSE, SONORANT_MANNERS, VOWEL

_REACH, _REACH_AT_PAUSE = 28, 90
_TRUST = 15
"""A slope this far from the guess counts for 0.6 of its size."""
_FADED_DB = 18
_RELEASE_DB = 12
_APPROXIMANTS = ("front glide", "back glide", "r", "lateral", VOWEL)


class Cues:
    """The curves of one recording."""

    def __init__(self, power: np.ndarray) -> None:
        smooth = uniform_filter1d(power, 3, axis=0).clip(0)
        self.power = smooth / smooth.sum(axis=1).max() + FLOOR
        self.spectra = 10 * np.log10(self.power)
        self.voice, self.formants = self._level(0, 1000), self._level(350, 3000)
        self.tilt = self._level(0, 1500) - self._level(3500, 8000)
        self.upper = self.spectra[:, _between(350, 3500)].mean(axis=1)
        self.whole = self.spectra.mean(axis=1)

    def _level(self, low: float, high: float) -> np.ndarray:
        return 10 * np.log10(self.power[:, _between(low, high)].sum(axis=1))

    @cached_property
    def sustained(self) -> np.ndarray:
        """With no dips between glottal pulses."""
        return 10 * np.log10(uniform_filter1d(10 ** (self._level(150, 3000) / 10), 7) + 1e-9)


def candidates(cues: Cues, manners: tuple[str, str], edges: Sequence[int]) -> list[float]:
    """Each cue's place for the boundary between two sounds, which span three edges."""
    before, after = manners
    start, guess, end = edges
    reach = _REACH_AT_PAUSE if PAUSE in manners else _REACH
    # The aligner's boundaries are early, so the search goes a little further on.
    first = max(guess - reach, 0 if before == PAUSE else (start + guess) // 2, start)
    last = min(
        guess + reach, end if after == PAUSE else (guess + end) // 2 + 4, len(cues.voice) - 1
    )
    if last - first < 4:
        return [guess]
    search = _Search(cues, first, last, guess)
    if after == PAUSE:
        return [_fading(cues, before, start, guess, last)]
    if before == PAUSE:
        return _from_pause(search, after)
    if before in SONORANT_MANNERS and after in SONORANT_MANNERS:
        return _between_sonorants(search, before, after)
    if after in SONORANT_MANNERS:
        return _voice_starts(search, before, after)
    if before in SONORANT_MANNERS:
        return _voice_ends(search, before, after)
    if before.endswith("stop") and _closes(after):
        return [_between_stops(cues, *edges)]
    return _between_obstruents(search, before, after)


class _Search:
    def __init__(self, cues: Cues, first: int, last: int, guess: int) -> None:
        self.cues, self.first, self.last, self.guess = cues, first, last, guess

    def steepest(self, curve: np.ndarray, sign: int, as_amplitude: bool = False) -> float:
        margin = min(self.first, 10)
        part = curve[self.first - margin : self.last + 11]
        slope = sign * gaussian_filter1d(_compressed(part) if as_amplitude else part, 2.5, order=1)
        times = np.arange(self.first, self.last + 1)
        trust = np.exp(-0.5 * ((times - self.guess) / _TRUST) ** 2)
        return float(times[np.argmax(slope[margin : margin + len(times)] * trust)])

    def halfway(self, curve: np.ndarray, sign: int, as_amplitude: bool = False) -> float:
        part = curve[self.first : self.last + 1]
        return self._crossing(sign * (_compressed(part) if as_amplitude else part))

    def mid_transition(self) -> float:
        """Halfway from the one sound's spectrum to the other's."""
        spectra = self.cues.spectra[self.first : self.last + 1, _between(0, 5000)]
        return self._crossing(spectra @ (spectra[-3:].mean(axis=0) - spectra[:3].mean(axis=0)))

    def _crossing(self, rising: np.ndarray) -> float:
        middle = (rising.min() + rising.max()) / 2
        return self.first + float(np.argmin(np.cumsum(rising - middle))) + 0.5


def _voice_starts(search: _Search, before: str, after: str) -> list[float]:
    """The first strong pulse, or where the formants take over from a sibilant's noise."""
    cues = search.cues
    level = cues.voice if after == "nasal" else cues.formants
    found = [search.steepest(level, 1, True), search.halfway(cues.voice, 1, True)]
    if before.endswith("sibilant") or before == AFFRICATE:
        return [*found, search.steepest(cues.tilt, 1)]
    return [*found, search.halfway(level, 1, True)]


def _voice_ends(search: _Search, before: str, after: str) -> list[float]:
    """Where the formants die away."""
    cues = search.cues
    if after.endswith("sibilant"):
        tilt = [search.steepest(cues.tilt, -1), search.halfway(cues.tilt, -1)]
        return [*tilt, search.steepest(cues.voice, -1)]
    level = cues.voice if before == "nasal" else cues.formants
    return [search.steepest(cues.voice, -1), search.steepest(level, -1), search.halfway(level, -1)]


def _between_sonorants(search: _Search, before: str, after: str) -> list[float]:
    """A murmur or a tap has sharp edges. Otherwise the boundary is the middle of the transition."""
    cues, middle = search.cues, search.mid_transition()
    if before in _APPROXIMANTS and after not in _APPROXIMANTS:
        return [search.steepest(cues.upper, -1), search.steepest(cues.whole, -1), middle]
    if after in _APPROXIMANTS and before not in _APPROXIMANTS:
        return [search.steepest(cues.formants, 1, True), search.halfway(cues.formants, 1), middle]
    if {before, after} in ({VOWEL, "lateral"}, {VOWEL, "back glide"}):
        return [middle, search.halfway(cues.upper, 1 if after == VOWEL else -1)]
    return [middle]


def _between_obstruents(search: _Search, before: str, after: str) -> list[float]:
    whole = search.cues.whole
    if before.endswith("stop"):
        return [search.halfway(whole, 1, True)]
    return [search.steepest(whole, -1)] if _closes(after) else [search.mid_transition()]


def _between_stops(cues: Cues, start: int, guess: int, end: int) -> float:
    """Where the first one's release has faded. If it has none, at the second one's burst."""
    level = cues.spectra[start : end + 10, _between(1000, 8000)].mean(axis=1)
    near = max(guess - start - 5, 0)
    closed = near + int(np.argmin(level[near : (guess + end) // 2 - start + 1]))
    is_open = level[closed:] > level[closed] + _RELEASE_DB
    if not is_open.any():
        return guess
    before = level[: closed + 1]
    risen = before - np.maximum(np.minimum.accumulate(before), level[closed])
    if risen.max() > _RELEASE_DB:
        return start + float(np.flatnonzero(risen > risen.max() / 2)[-1]) + 1
    return start + closed + float(np.argmax(is_open))


def _closes(manner: str) -> bool:
    return manner.endswith("stop") or manner == AFFRICATE


def _from_pause(search: _Search, after: str) -> list[float]:
    """The first sound that can be heard: for a stop, its voice bar or else its burst."""
    cues = search.cues
    if after == VOWEL:
        return [search.halfway(cues.formants, 1, True), search.halfway(cues.upper, 1, True)]
    spectra = cues.spectra[search.first : search.last + 1]
    quiet = np.median(spectra[: max((search.guess - search.first) // 2, 3)], axis=0)
    risen = np.sort(spectra - np.maximum(quiet, -60), axis=1)[:, -4:].mean(axis=1)
    return [search.first + float(np.argmin(np.cumsum(np.minimum(risen - 12, 6)))) + 1]


def _fading(cues: Cues, before: str, start: int, guess: int, last: int) -> float:
    """Where the sound has fallen well below its own peak. Breath and echo come after that."""
    level = cues.sustained if before in SONORANT_MANNERS else cues.whole
    first = start + (guess - start) // 3 if before not in SONORANT_MANNERS else start
    peak = first + int(np.argmax(level[first : guess + 1]))
    tail = level[peak : last + 1]
    faded = max(tail[0] - _FADED_DB, (tail[0] + 2 * tail.min()) / 3)
    return peak + float(np.argmax(np.cumsum(tail - faded))) + 0.5


def _compressed(decibels: np.ndarray) -> np.ndarray:
    """The square root of the amplitude, whose half is 12 dB down."""
    return 10 ** (decibels / 40)


def _between(low_hz: float, high_hz: float) -> slice:
    return slice(*np.searchsorted(CENTRES_HZ, (low_hz, high_hz)))
