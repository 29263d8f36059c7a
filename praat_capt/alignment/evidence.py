"""The encoder's posteriors as scores for a search: natural logarithms, per 10 ms row."""

import functools
from dataclasses import dataclass

import numpy as np

from praat_capt.inference.frames import CLASSES, STEP_S, Frames
from praat_capt.phones import ALIKE_PHONES, VOWELS, ipa, unstressed
from praat_capt.phones.labels import UNALIGNED
from praat_capt.phones.nearest import distances

SILENCE = CLASSES.index("SIL")
ANY = len(CLASSES)
"""An extra class for silence or any speech at all, which a transcript's words have to beat."""

# The most that a row can cost, so that a badly pronounced word stays aligned.
_ALIKE = -2.5
_OTHER_VOWEL = -4.0
_OTHER_PHONE = -5.5
_SILENCE_FOR_PHONE = -5.0
_PHONE_FOR_SILENCE = -6.0

_PER_FEATURE = 1.5
_ANY_SPEECH = -2.0
_BOUNDARY_WEIGHT = 0.7
_SILENCE_KEPT = 25
"""Rows kept on each side of speech. The middle of a long pause needs no search."""


def is_foreign(phone: str) -> bool:
    """Whether a pronunciation's phone is in IPA, as opposed to ARPAbet."""
    return not (phone.isascii() and phone.isupper())


@functools.cache
def class_of(phone: str) -> int:
    """The column of an ARPAbet phone that has its stress digit, or the nearest to one in IPA."""
    return int(_costs_of(phone).argmin()) if is_foreign(phone) else CLASSES.index(unstressed(phone))


def scores_of(phone: str, scores: np.ndarray) -> np.ndarray:
    """A phone in IPA may be heard as any class, at a cost for each feature that differs."""
    return (scores - _costs_of(phone)).max(axis=1)


@functools.cache
def _costs_of(phone: str) -> np.ndarray:
    far = {"ANY": 0.0} if phone == UNALIGNED else distances(ipa.tidy(phone))
    return _PER_FEATURE * np.array([far.get(n, np.inf) for n in (*CLASSES, "ANY")], np.float32)


@functools.cache
def _leniency() -> np.ndarray:
    """(heard, meant): the weight with which one class passes for another."""
    weights = np.full((ANY, ANY), _OTHER_PHONE, np.float32)
    groups = [(VOWELS, _OTHER_VOWEL), *((group, _ALIKE) for group in ALIKE_PHONES)]
    for phones, weight in groups:
        columns = [CLASSES.index(phone) for phone in phones]
        weights[np.ix_(columns, columns)] = weight
    weights[SILENCE], weights[:, SILENCE] = _SILENCE_FOR_PHONE, _PHONE_FOR_SILENCE
    np.fill_diagonal(weights, 0)
    return np.exp(weights)


@dataclass(frozen=True)
class Stretch:
    """Some rows of a recording, in order. Positions in a search count these rows."""

    frames: Frames
    rows: np.ndarray

    @classmethod
    def without_long_pauses(cls, frames: Frames, rows: slice) -> "Stretch":
        whole = cls(frames, np.arange(rows.start, rows.stop))
        spoken = np.pad(whole.speech, (_SILENCE_KEPT + 1, _SILENCE_KEPT)).cumsum()
        width = 2 * _SILENCE_KEPT + 1
        return cls(frames, whole.rows[spoken[width:] > spoken[:-width]])

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, positions: slice) -> "Stretch":
        return Stretch(self.frames, self.rows[positions])

    @functools.cached_property
    def speech(self) -> np.ndarray:
        """Whether each row is likelier speech than not."""
        return self.frames.log_posteriors[self.rows, SILENCE] < np.log(0.5)

    @functools.cached_property
    def scores(self) -> np.ndarray:
        """(rows, CLASSES and ANY): how much less likely each class is than the likeliest."""
        posteriors = np.exp(self.frames.log_posteriors[self.rows].astype(np.float32))
        scores = np.log(posteriors @ _leniency())
        scores -= scores.max(axis=1, keepdims=True)
        any_speech = scores[:, SILENCE + 1 :].max(axis=1) + _ANY_SPEECH
        return np.column_stack([scores, np.maximum(scores[:, SILENCE], any_speech)])

    @functools.cached_property
    def boundary_scores(self) -> np.ndarray:
        """What it gains to start a phone or a pause with each row."""
        logits = self.frames.boundary_logits[self.rows].astype(np.float32)
        return _BOUNDARY_WEIGHT * np.clip(logits, -4, 4)

    def doubt(self) -> float:
        """Minus the log posterior of the likeliest class, summed over the rows of speech."""
        spoken = self.frames.log_posteriors[self.rows[self.speech]].astype(np.float32)
        return -float(spoken.max(axis=1).sum())

    def times(self, first: int, last: int) -> tuple[float, float]:
        """The start and end, in seconds, of the positions from `first` up to `last`."""
        start, end = int(self.rows[first]), int(self.rows[last - 1]) + 1
        return self._time(start), self._time(end)

    def _time(self, row: int) -> float:
        return round(self.frames.start + row * STEP_S, 9)
