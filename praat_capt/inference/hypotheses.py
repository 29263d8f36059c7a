"""Which sound, if any, best fills a place between its two neighbours, by the strict posteriors."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from praat_capt.inference.frames import STRICT_CLASSES, Frames
from praat_capt.phones.english import NOTHING, VOWELS
from praat_capt.transcription import Phone

HYPOTHESES = (NOTHING, *STRICT_CLASSES[1:])
"""The columns of `compare`: no sound takes the place of silence."""

# In 10 ms rows.
_SHORTEST_SOUND = 3
_OF_NEIGHBOUR = 12
_LONGEST_PLACE = 64

_FLOOR = 0.003
"""No one row rules a sound out."""
_OTHER_VOWEL = 0.3
"""A neighbouring vowel may itself be said wrongly, which is no evidence about this place."""
_BATCH = 128
_NEARBY = 16 * _BATCH
"""A batch is of neighbours, so that it reads only a part of a long recording's frames."""


@dataclass(frozen=True, slots=True)
class Place:
    """Rows from within one neighbour to within the other, and the neighbours' columns."""

    first: int
    stop: int
    before: int
    after: int


def rows_of(frames: Frames, phone: Phone) -> slice:
    start, end = phone.encoder_shifts
    return frames.rows(phone.start + start, phone.end + end)


def place_of(frames: Frames, phones: Sequence[Phone], index: int) -> Place:
    """A phone, between its neighbours."""
    rows = rows_of(frames, phones[index])
    before, back = _neighbour(frames, phones, index, -1)
    after, on = _neighbour(frames, phones, index, 1)
    return Place(rows.start - back, rows.stop + on, before, after)


def _neighbour(frames: Frames, phones: Sequence[Phone], index: int, side: int) -> tuple[int, int]:
    """Its column, and how many of its rows to read."""
    phone, count = phones[index], len(frames.log_posteriors)
    rows = rows_of(frames, phone)
    room = rows.start if side < 0 else count - rows.stop
    if 0 <= index + side < len(phones):
        other = phones[index + side]
        its = rows_of(frames, other)
        gap = max(its.start - rows.stop, rows.start - its.stop)
        if gap < _SHORTEST_SOUND or (phone.before if side < 0 else phone.after):
            reach = max(its.stop - its.start + gap, 0)
            return _column(other.target), min(reach, _OF_NEIGHBOUR, room)
        room = min(room, gap)
    reach = min(_OF_NEIGHBOUR, room)
    if not reach:
        return 0, 0
    # A grid that marks only some phones has gaps that are no pauses.
    beside = (
        slice(rows.stop, rows.stop + reach) if side > 0 else slice(rows.start - reach, rows.start)
    )
    heard = int(np.exp(frames.log_posteriors[beside]).sum(axis=0).argmax())
    return heard if STRICT_CLASSES[heard] in VOWELS else 0, reach


def _column(target: str) -> int:
    return STRICT_CLASSES.index(target) if target in STRICT_CLASSES else 0


@functools.cache
def _leniency() -> np.ndarray:
    """(heard, meant): the weight with which one class passes for a neighbour."""
    vowels = np.isin(STRICT_CLASSES, VOWELS)
    return np.maximum(np.eye(len(vowels)), _OTHER_VOWEL * np.outer(vowels, vowels), dtype="f4")


def compare(frames: Frames, places: Sequence[Place]) -> np.ndarray:
    """(places, HYPOTHESES): the log score of the best path through each."""
    scores = np.empty((len(places), len(HYPOTHESES)), np.float32)
    lengths = np.array([place.stop - place.first for place in places])
    by_length = np.lexsort([lengths, np.arange(len(places)) // _NEARBY])
    for first in range(0, len(places), _BATCH):
        which = by_length[first : first + _BATCH]
        scores[which] = _compared(frames, [places[n] for n in which])
    return scores


def _compared(frames: Frames, places: Sequence[Place]) -> np.ndarray:
    """A state from row u to row v adds C[v] - C[u], with C its running sum, as in the aligner."""
    first, stop, before, after = np.array([(p.first, p.stop, p.before, p.after) for p in places]).T
    lengths = np.clip(stop - first, _SHORTEST_SOUND, _LONGEST_PLACE)
    steps = np.arange(lengths.max())[:, None]
    rows = first + np.minimum(steps, lengths - 1) * (stop - first) // lengths
    posteriors = np.exp(frames.strict_log_posteriors[rows].astype(np.float32))

    def running(probabilities: np.ndarray) -> np.ndarray:
        sums = np.log(probabilities + _FLOOR).cumsum(axis=0)
        return np.concatenate([np.zeros_like(sums[:1]), sums])

    own = running(posteriors[..., 1:])
    left, right = (running((posteriors * _leniency()[n]).sum(axis=2)) for n in (before, after))
    rest = right[lengths, np.arange(len(places))] - right
    rest[1:][steps >= lengths] = -np.inf
    entered = np.maximum.accumulate(left[..., None] - own)[:-_SHORTEST_SOUND]
    said = (entered + (own + rest[..., None])[_SHORTEST_SOUND:]).max(axis=0)
    return np.column_stack([(left + rest).max(axis=0), said])
