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
_AGREEMENT, _DOUBT = 0.975, 1.69
"""The likeliest for people's marks on stops that the network did not learn from."""
_BLUR = 20
_NEAR = 8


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
    near_burst: float = 0.0
    near_voicing: float = 0.0
    """The probabilities that the two ends of the VOT are near their estimates."""

    @property
    def precise(self) -> float:
        """The probability that the sign and both ends are right."""
        sign = 1 - self.prevoiced if self.lead is None else self.prevoiced
        return sign * self.near_burst * self.near_voicing

    @property
    def confidence(self) -> float:
        """The probability that the VOT is within 10 ms of a phonetician's."""
        return _AGREEMENT * (self.released * self.precise) ** _DOUBT


def find_landmarks(model: Model, frames: BurstFrames, search: BurstSearch) -> Landmarks:
    return decoded_landmarks(network_scores(model, frames), frames, search)


def network_scores(model: Model, frames: BurstFrames) -> np.ndarray:
    return model.run(frames=frames.stacked()[None])[0][0]


def decoded_landmarks(scores: np.ndarray, frames: BurstFrames, search: BurstSearch) -> Landmarks:
    bursts, onsets, prevoiced, leads = scores.astype(np.float64)
    times = np.arange(search.earliest, search.latest - _CLEARANCE)
    odds = np.exp(bursts[times] - _distance_cost(times, search) - _hiss_cost(frames, search)[times])
    # Each frame's onset score is the odds that the voice starts there, if it has not yet.
    hazard = np.cumsum(np.logaddexp(0, onsets))
    # A burst whose vowel starts before the phone does is another sound's.
    for slack, most in _TOO_EARLY:
        waited = hazard[max(round(search.start) - slack, 0)] - hazard[times + 1]
        odds *= np.exp(-waited.clip(0, most))
    odds *= _RELEASE_ODDS
    released = float(odds.sum() / (1 + odds.sum()))
    if released < 0.5:
        return Landmarks(released)
    step, near_burst = likeliest(odds / odds.sum())
    burst = int(times[step])

    waiting = np.exp(hazard[burst + 1] - hazard[burst + 2 : search.latest + 1])
    step, near_vowel = likeliest(np.concatenate([[1], waiting[:-1]]) - waiting)
    pulse = burst + 2 + step if waiting[-1] < 0.5 else None
    vowel = pulse and round(first_cycle(frames, burst, pulse))
    found = Landmarks(released, burst, vowel, pulse, None, 0, near_burst, near_vowel)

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
    step, near_lead = likeliest(starts / starts.sum())
    return replace(found, lead=int(times[step]), prevoiced=sign, near_voicing=near_lead)


def _distance_cost(times: np.ndarray, search: BurstSearch) -> np.ndarray:
    outside = np.maximum(np.maximum(search.start - times, times - search.end) - _SLACK, 0)
    return np.minimum(outside / _DECAY, _FURTHEST_COST)


def _hiss_cost(frames: BurstFrames, search: BurstSearch) -> np.ndarray:
    """A burst ends a closure, so a rise inside a neighbouring /s/ is none."""
    before = decibels(np.convolve(frames.power(3100, 8000), _JUST_BEFORE)[: len(frames.click)])
    closure = before[
        max(round(search.start) - _SLACK, len(_JUST_BEFORE)) : round(search.end) + _SLACK
    ].min()
    return (before - max(closure + _HISS_DB, _FAINTEST_HISS_DB)).clip(0) / _HISS_DB_A_COST


def likeliest(
    probabilities: np.ndarray, blur: int = _BLUR, power: float = 0.5
) -> tuple[int, float]:
    """The middle of the likeliest stretch, which is steadier than the peak, and its probability."""
    tempered = probabilities**power  # the network is surer than it should be
    best = int(np.convolve(tempered, _window(blur))[blur:-blur].argmax())
    return best, float(probabilities[max(best - _NEAR, 0) : best + _NEAR + 1].sum())


@functools.cache
def _window(blur: int) -> np.ndarray:
    return np.hanning(2 * blur + 1)
