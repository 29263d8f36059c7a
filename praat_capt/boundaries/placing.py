"""Weigh what the sound says against where the boundaries were. Times are 2 ms frames."""

from dataclasses import dataclass

import numpy as np

from praat_capt.boundaries.odds import OFFSETS

_OWN_SHIFT, _OWN_SPREAD = 2.5, 16
"""Our aligner finds the phones, but knows little of their edges."""
_USUAL_PHONE = 60
_AT_PAUSE = 3

_SHIFTS = np.arange(-15, 16)
_SPREADS = np.array([0.7, 1.4, 2.5, 4, 6, 9, 14])
_USUAL_SHIFT = 3
_TRUST = 0.8
"""Against a tier that may be a person's, the network is surer than it should be."""
_STRAY = 3e-3
_MOST_JUDGED = 2000


@dataclass(frozen=True)
class Edges:
    """A tier's boundaries, in order."""

    guesses: np.ndarray
    earliest: np.ndarray
    latest: np.ndarray
    shortest: np.ndarray
    """The least time from each to the next."""
    is_pause: np.ndarray
    """(boundaries, 2): on either side."""

    @property
    def room(self) -> np.ndarray:
        """(boundaries, 2): the time to the one before, and to the next."""
        gaps = np.diff(self.guesses, prepend=-np.inf, append=np.inf)
        return np.column_stack([gaps[:-1], gaps[1:]])


def place(edges: Edges, log_odds: np.ndarray, is_given: bool) -> np.ndarray:
    """Each boundary's median place, over all the ways to keep them in order."""
    below_best = (log_odds - log_odds.max(axis=1, keepdims=True)).clip(min=-100)
    odds = np.exp(below_best * (_TRUST if is_given else 1), dtype=float)
    shift, spread = _given_errors(edges, odds) if is_given else _own_errors(edges)
    frames = edges.guesses[:, None] + OFFSETS
    odds *= (frames >= edges.earliest[:, None]) & (frames <= edges.latest[:, None])
    odds *= _chance(OFFSETS - shift, spread)
    slack = np.diff(edges.guesses) - edges.shortest
    odds *= _in_order(odds, slack) * _in_order(odds[::-1, ::-1], slack[::-1])[::-1, ::-1]
    below = odds.cumsum(axis=1)
    half, rows = below[:, -1] / 2, np.arange(len(below))
    median = (below < half[:, None]).sum(axis=1)
    return frames[rows, median] + 0.5 - (below[rows, median] - half) / odds[rows, median]


def _chance(errors: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """Student's density with three degrees of freedom: an aligner is now and then far off."""
    return 1 / (spread * (1 + (errors / spread) ** 2 / 3) ** 2)


def _own_errors(edges: Edges) -> tuple[float, np.ndarray]:
    """The aligner is further off beside a pause, and in slow speech."""
    longer = np.where(edges.is_pause, 0, edges.room).max(axis=1)
    spread = _OWN_SPREAD * np.sqrt(np.maximum(longer / _USUAL_PHONE, 1))
    return _OWN_SHIFT, (spread * np.where(edges.is_pause.any(axis=1), _AT_PAUSE, 1))[:, None]


def _given_errors(edges: Edges, odds: np.ndarray) -> tuple[float, np.ndarray]:
    """How early the tier is and how scattered, by the sound's sharp edges. A good one stays put."""
    some = slice(None, None, len(odds) // _MOST_JUDGED + 1)
    room = edges.room[some]
    between = odds[some] * ((-room[:, :1] <= OFFSETS) & (room[:, 1:] >= OFFSETS))
    between /= between.sum(axis=1, keepdims=True)
    chances = _chance(OFFSETS - _SHIFTS[:, None, None], _SPREADS[:, None])
    fits = np.log(chances @ between.T + _STRAY).sum(axis=2)
    fits -= 0.5 * (_SHIFTS[:, None] / _USUAL_SHIFT) ** 2
    shares = np.exp(fits - fits.max())
    shares /= shares.sum()
    return shares.sum(axis=1) @ _SHIFTS, np.exp(shares.sum(axis=0) @ np.log(_SPREADS))


def _in_order(odds: np.ndarray, slack: np.ndarray) -> np.ndarray:
    """For each place of each boundary, the weight of all the ways to put the earlier ones."""
    reachable = np.ones_like(odds)
    for n, room in enumerate(slack.tolist()):
        if room < len(OFFSETS):
            sums = (reachable[n] * odds[n]).cumsum()
            reachable[n + 1, : len(sums) - room] = sums[room:] / sums[-1] + 1e-100
    return reachable
