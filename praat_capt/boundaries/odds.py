"""What the sound says of each boundary's place, by the boundary network. Times are 2 ms frames."""

from itertools import groupby

import numpy as np

from praat_capt.acoustics.bands import STEP_S, band_power, relative_levels
from praat_capt.inference.models import load_model
from praat_capt.phones.manners import MANNERS, PAUSE, UNKNOWN
from praat_capt.recording import Recording

REACH = 100
OFFSETS = np.arange(-REACH, REACH + 1)
"""The places that a boundary may move to."""

_STRIDE = 8
"""The network takes a multiple of this many frames."""
_CONTEXT = REACH + 60
_BLOCK = 5000
_PAUSE, _UNKNOWN = MANNERS.index(PAUSE), MANNERS.index(UNKNOWN)
_QUIET_SHARE = 0.3


def log_odds(recording: Recording, guesses: np.ndarray, manners: np.ndarray) -> np.ndarray:
    """(boundaries, OFFSETS), each row up to a constant, from the manners on either side of each."""
    sides = np.array([[MANNERS.index(manner) for manner in pair] for pair in manners.tolist()])
    room = np.diff(guesses, prepend=guesses[0] - REACH, append=guesses[-1] + REACH)
    odds = np.empty((len(guesses), len(OFFSETS)), np.float32)
    for _, numbers in groupby(range(len(guesses)), lambda n: guesses[n] // _BLOCK):
        rows = np.fromiter(numbers, int)
        first = (guesses[rows[0]] - _CONTEXT) // _STRIDE * _STRIDE
        last = -(-(guesses[rows[-1]] + _CONTEXT) // _STRIDE) * _STRIDE
        ends, starts, holds = _scores(recording, first, last)
        frames = guesses[rows, None] + OFFSETS - first
        is_quiet = (holds[_PAUSE] >= holds[_PAUSE:].max(axis=0))[frames]
        before = _checked(sides[rows, 0], is_quiet[:, REACH::-1], room[rows])[:, None]
        after = _checked(sides[rows, 1], is_quiet[:, REACH:], room[rows + 1])[:, None]
        lead = holds[before, frames] - holds[after, frames]
        odds[rows] = ends[before, frames] + starts[after, frames] + lead.cumsum(axis=1) - lead / 2
    return odds


def _scores(recording: Recording, first: int, last: int) -> np.ndarray:
    """(3, MANNERS, frames): for a sound of each manner to end there, start there, or hold it."""
    samples = recording.samples(recording.start + first * STEP_S, recording.start + last * STEP_S)
    levels = relative_levels(band_power(samples))
    return load_model("boundary", "capt").run(levels=levels[None])[0][0]


def _checked(manners: np.ndarray, is_quiet: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """A gap in a tier is no pause where it holds speech that nobody labelled."""
    inside = np.arange(REACH + 1) <= lengths[:, None]
    is_silent = (is_quiet & inside).sum(axis=1) >= _QUIET_SHARE * inside.sum(axis=1)
    return np.where((manners == _PAUSE) & ~is_silent, _UNKNOWN, manners)
