"""What is known about a consonant."""

from dataclasses import dataclass, field

import numpy as np

from praat_capt.errors import Problem
from praat_capt.intervals import Interval
from praat_capt.languages.norms import Evidence
from praat_capt.tasks.table import NO_COLUMN


@dataclass(frozen=True, slots=True)
class AddedVowel(Interval):
    """A vowel that the text has no place for. `label` is its ARPAbet name."""

    evidence: Evidence = field(kw_only=True)


@dataclass(frozen=True, slots=True)
class Consonant:
    """A row of consonants.csv."""

    word: str
    start: float
    end: float
    label: str = ""
    target: str | None = None
    before: str = ""
    after: str = ""
    heard: str | None = None
    predicted: str | None = None
    confidence: float | None = None
    edited: bool = False
    overlap: bool = False
    checked: bool = False

    tier_label: str = field(default="", metadata=NO_COLUMN)
    """`heard`, in the phone set of the grid."""
    evidence: Evidence | None = field(default=None, compare=False, repr=False, metadata=NO_COLUMN)
    added: AddedVowel | None = field(default=None, repr=False, metadata=NO_COLUMN)
    features: np.ndarray | None = field(default=None, compare=False, repr=False, metadata=NO_COLUMN)

    @property
    def interval(self) -> Interval:
        return Interval(self.start, self.end, self.tier_label)


@dataclass(frozen=True)
class ConsonantResult:
    """One speaker in one recording."""

    consonants: tuple[Consonant, ...] = ()
    problems: tuple[Problem, ...] = ()
