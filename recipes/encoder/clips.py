"""Labelled sound held in memory, as the encoder's training reads it."""

from dataclasses import dataclass

import numpy as np

from praat_capt.phones import VOWELS

SEGMENT = np.dtype(
    [
        ("start", "f4"),
        ("end", "f4"),
        ("phone", "i8"),  # what the sound is, as a column of CLASSES
        ("target", "i8"),  # what it should have been
        ("word", "i8"),  # -1 in a pause
        ("score", "f4"),
        ("word_total", "f4"),
        ("word_accuracy", "f4"),
        ("trust", "f4"),  # how far `phone` may be believed, from 0 to 1
        ("swapped", "?"),
    ]
)
WORD_ERROR_BELOW = 7
NATIVE_SCORE = 9.7


@dataclass(frozen=True)
class Clip:
    """`segments` tile the samples, which are at 16 kHz on the scale of 16-bit integers."""

    samples: np.ndarray
    segments: np.ndarray
    scores: np.ndarray
    corpus: str
    speaker: str
    split: str = "train"


def is_vowel(phones: np.ndarray) -> np.ndarray:
    return (phones >= 1) & (phones <= len(VOWELS))


def pause(start: float, end: float, trust: float = 1.0) -> np.ndarray:
    return np.array([(start, end, 0, 0, -1, 2, 10, 10, trust, False)], SEGMENT)
