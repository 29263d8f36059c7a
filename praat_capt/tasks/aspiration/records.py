"""Measured stops."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from praat_capt.errors import Problem
from praat_capt.intervals import Interval
from praat_capt.tasks.table import NO_COLUMN


@dataclass(frozen=True)
class MarkedLandmark:
    cues: np.ndarray
    """The sound round the network's landmark, as a lab's convention reads it."""
    offset: float
    """From the network's landmark to the user's."""


@dataclass(frozen=True, slots=True)
class Stop:
    """A row of stops.csv. `start` and `end` are the phone's."""

    word: str
    start: float
    end: float
    label: str
    target: str | None
    burst: float | None = None
    voicing: float | None = None
    """The onset of voicing: before the burst in a prevoiced stop, None if no voice follows."""
    vot_ms: float | None = None
    expected: str | None = None
    """Aspirated or unaspirated. None where English allows either, and in other languages."""
    heard: str = ""
    predicted: str | None = None
    confidence: float | None = None
    edited: bool = False
    overlap: bool = False
    closure_ms: float | None = None
    f0: float | None = None
    """In Hz, at the vowel's onset."""
    h1_h2: float | None = None
    """In dB, at the vowel's onset, not corrected for formants."""
    closure_voicing: float | None = None
    """The share of the closure that is voiced."""
    vot_confidence: float | None = None
    """How likely the VOT is to be within 10 ms of a phonetician's."""
    lead_ms: float | None = None
    """How long before the burst the voice starts, in a prevoiced stop."""
    lag_ms: float | None = None
    """From the burst to the vowel, in a prevoiced stop too, where it takes in a breathy release."""
    checked: bool = False
    interval: Interval = field(kw_only=True, metadata=NO_COLUMN)
    """What the tier shows."""
    vowel_onset: float | None = field(default=None, compare=False, metadata=NO_COLUMN)
    """The first periodic cycle after the burst."""
    marked_landmarks: Mapping[str, MarkedLandmark] = field(
        default_factory=dict, compare=False, repr=False, metadata=NO_COLUMN
    )
    """Kept with the features, where the user gave the times."""
    features: np.ndarray | None = field(default=None, compare=False, repr=False, metadata=NO_COLUMN)


@dataclass(frozen=True)
class StopResult:
    """One speaker in one recording."""

    stops: tuple[Stop, ...]
    problems: tuple[Problem, ...]
