"""From the VOT network's scores to one stop's landmarks. Times are frames, so milliseconds.

The network hears only sound. The phone's boundaries come in here, to say which burst is meant.
"""

import functools
from dataclasses import dataclass, replace

import numpy as np

from praat_capt.acoustics.burst_frames import BurstFrames, decibels
from praat_capt.acoustics.bursts import first_cycle
from praat_capt.inference.models import Model

STRIDE = 8
"""The network takes a multiple of this many frames."""

_SLACK = 30
_DECAY = 15
"""Beyond the slack, a burst is less likely by a factor of e for each of these."""
_FURTHEST_COST = 5
_TOO_EARLY = ((_SLACK, 3), (5, 2))
"""How long before the phone a vowel starts, and the most that this costs."""
_RELEASE_ODDS = 2
"""The training labels call some faint releases unreleased."""
_CLEARANCE = 8
"""A burst nearer than this to the end of the search is the edge of the next stop's."""
_LEAD_ODDS = 0.5
"""After a pause, prevoicing is rarer in life than in training."""
_LEAD_DISTANCE = 0.6
_NO_LEAD = -7
"""Below these log odds, the search for a lead would change nothing."""
_SHORTEST_LEAD = 10
_LONGEST_LEAD = 250
_JUST_BEFORE = np.repeat([0, 1 / 15], [8, 15]).astype(np.float32)
"""Averages from 22 to 8 ms before each frame."""
_HISS_DB = 15
_FAINTEST_HISS_DB = -50
_HISS_DB_A_COST = 2
_DOUBT = 0.66
"""The likeliest for people's marks on stops that the network did not learn from."""
_TRANSIENTS_APART = 30
_BEGUN = 1 / 3
_BLUR = 20
_NEAR = 10


@dataclass(frozen=True)
class BurstSearch:
    start: float
    end: float
    """The phone's boundaries, which may be well off."""
    earliest: int
    latest: int
    """No landmark lies outside these."""


@dataclass(frozen=True)
class Landmarks:
    released: float
    """The probability that there is a burst."""
    burst: int | None = None
    vowel: int | None = None
    """The first periodic cycle after the burst."""
    pulse: int | None = None
    """The first full glottal pulse, which is where the classifiers take the vowel to start."""
    lead: int | None = None
    """When prevoicing starts."""
    prevoiced: float = 0.0
    near: float = 0.0
    """The probability that the VOT is near its estimate, if its sign is right."""

    @property
    def precise(self) -> float:
        """The probability that the sign is right and the VOT near."""
        sign = 1 - self.prevoiced if self.lead is None else self.prevoiced
        return sign * self.near

    @property
    def confidence(self) -> float:
        """The probability that the VOT is within 10 ms of a phonetician's."""
        return (self.released * self.precise) ** _DOUBT


@dataclass(frozen=True)
class _Estimate:
    step: int
    weights: np.ndarray
    """The square root of each step's odds, since the network is surer than it should be."""


def find_landmarks(model: Model, frames: BurstFrames, search: BurstSearch) -> Landmarks:
    return decoded_landmarks(network_scores(model, frames), frames, search)


def network_scores(model: Model, frames: BurstFrames) -> np.ndarray:
    return model.run(frames=frames.stacked()[None])[0][0]


def decoded_landmarks(scores: np.ndarray, frames: BurstFrames, search: BurstSearch) -> Landmarks:
    bursts, onsets, prevoiced, leads = scores.astype(np.float64)
    span = slice(search.earliest, max(search.latest - _CLEARANCE, 0))
    times = np.arange(span.start, span.stop)
    costs = _distance_cost(times, search) + _hiss_cost(frames, search)[span]
    # Each frame's onset score is the odds that the voice starts there, if it has not yet.
    hazard = np.log1p(np.exp(onsets)).cumsum()
    # A burst whose vowel starts before the phone does is another sound's.
    so_far = hazard[1:][span]
    for slack, most in _TOO_EARLY:
        waited = hazard[max(round(search.start) - slack, 0)] - so_far
        costs += np.minimum(np.maximum(waited, 0), most)
    odds = np.exp(bursts[span] - costs) * _RELEASE_ODDS
    released = float(odds.sum() / (1 + odds.sum()))
    if released < 0.5:
        return Landmarks(released)
    release = _first_transient(odds)
    burst = int(times[release.step])

    waiting = np.exp(hazard[burst + 1] - hazard[burst + 2 : search.latest + 1])
    onset = _likeliest_of(np.concatenate([[1], waiting[:-1]]) - waiting)
    pulse = burst + 2 + onset.step if waiting[-1] < 0.5 else None
    vowel = pulse and round(first_cycle(frames, burst, pulse))
    found = Landmarks(released, burst, vowel, pulse, None, 0, _near(release, onset))

    longest = max(_LONGEST_LEAD, burst - round(search.start) + _SLACK)
    times = np.arange(max(search.earliest, burst - longest), burst - _SHORTEST_LEAD)
    if not len(times) or prevoiced[burst] < _NO_LEAD:
        return found
    # A hum or a murmur that starts long before the phone does is less likely to be its lead.
    starts = np.exp(leads[times] - leads[times].max())
    starts *= np.exp(-_distance_cost(times, search) * _LEAD_DISTANCE) / starts.sum()
    sign = float(1 / (1 + np.exp(-prevoiced[burst]) / (_LEAD_ODDS * starts.sum())))
    if sign < 0.5:
        return replace(found, prevoiced=sign)
    onset = _likeliest_of(starts)
    return replace(found, lead=int(times[onset.step]), prevoiced=sign, near=_near(release, onset))


def _distance_cost(times: np.ndarray, search: BurstSearch) -> np.ndarray:
    outside = np.maximum(np.maximum(search.start - times, times - search.end) - _SLACK, 0)
    return np.minimum(outside / _DECAY, _FURTHEST_COST)


def _hiss_cost(frames: BurstFrames, search: BurstSearch) -> np.ndarray:
    """A burst ends a closure, so a rise inside a neighbouring /s/ is none."""
    before = decibels(np.convolve(frames.power(3100, 8000), _JUST_BEFORE)[: len(frames.click)])
    closure = before[
        max(round(search.start) - _SLACK, len(_JUST_BEFORE)) : round(search.end) + _SLACK
    ].min()
    return np.maximum(before - max(closure + _HISS_DB, _FAINTEST_HISS_DB), 0) / _HISS_DB_A_COST


def _first_transient(odds: np.ndarray) -> _Estimate:
    """When the release may well have begun.

    A velar often bursts twice, and the network's belief is then split. The first is the release.
    """
    best = _likeliest_of(odds)
    first = max(best.step - _TRANSIENTS_APART, 0)
    begun = best.weights[first : best.step + _BLUR].cumsum()
    return _Estimate(first + int(begun.searchsorted(_BEGUN * begun[-1])), best.weights)


def _likeliest_of(odds: np.ndarray) -> _Estimate:
    weights = np.sqrt(odds)
    return _Estimate(likeliest(weights, _BLUR), weights)


def likeliest(weights: np.ndarray, blur: int) -> int:
    """The middle of the likeliest stretch, which is steadier than the peak."""
    return int(np.correlate(weights, _window(blur), "full")[blur:-blur].argmax())


def _near(burst: _Estimate, voicing: _Estimate) -> float:
    """The probability that the time between two landmarks is near that between their estimates."""
    sums = np.concatenate([[0], voicing.weights.cumsum()])
    paired = np.arange(len(burst.weights)) + (voicing.step - burst.step)
    near = sums.take(paired + (_NEAR + 1), mode="clip") - sums.take(paired - _NEAR, mode="clip")
    return float(near @ burst.weights / (sums[-1] * burst.weights.sum()))


@functools.cache
def _window(blur: int) -> np.ndarray:
    return np.hanning(2 * blur + 1)
