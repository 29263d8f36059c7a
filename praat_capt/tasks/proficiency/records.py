"""Proficiency scores. Phones run from 0 to 2, words and utterances from 0 to 10."""

from dataclasses import dataclass, field

import numpy as np

from praat_capt.errors import Problem
from praat_capt.intervals import Interval
from praat_capt.tasks.proficiency.fluency import Fluency
from praat_capt.tasks.table import NO_COLUMN

UTTERANCE_SCORES = ("total", "accuracy", "fluency", "prosody")
"""Those that the experts give."""


@dataclass(frozen=True, slots=True)
class PhoneScore:
    word: str
    start: float
    end: float
    target: str
    score: float | None
    label: str = ""


@dataclass(frozen=True, slots=True)
class WordScore:
    """A word that was not read has no times."""

    word: str
    start: float | None
    end: float | None
    score: float | None
    flagged: bool = False
    error_probability: float | None = None
    """How likely experts are to rate the word's accuracy under 7."""
    feedback: str = ""
    """Its label in the feedback tier."""
    stress_expected: int | None = None
    stress_heard: int | None = None
    """The syllable with the main stress, from 1, in a word of two or more."""
    stress_confidence: float | None = None
    misstressed: bool = field(default=False, metadata=NO_COLUMN)
    """The stress surely lay on a syllable that no native stresses."""


@dataclass(frozen=True)
class Utterance:
    start: float
    end: float
    text: str
    total: float | None = None
    accuracy: float | None = None
    fluency: float | None = None
    prosody: float | None = None
    level: str | None = None
    edited: bool = False
    nativeness: float | None = None
    pitch_range_st: float | None = None
    ending: str | None = None
    """The last movement of the pitch: fall, rise or level."""
    label: str = field(default="", metadata=NO_COLUMN)
    """What the tier says."""
    band: bool = field(default=False, metadata=NO_COLUMN)
    """The level is just the band that the total falls in."""
    features: np.ndarray | None = field(default=None, compare=False, repr=False, metadata=NO_COLUMN)

    @property
    def interval(self) -> Interval:
        return Interval(self.start, self.end, self.label)


@dataclass(frozen=True)
class ProficiencyResult:
    """One speaker in one recording."""

    phones: tuple[PhoneScore, ...]
    words: tuple[WordScore, ...]
    utterances: tuple[Utterance, ...]
    timing: Fluency
    completeness: float | None
    problems: tuple[Problem, ...]


@dataclass(frozen=True)
class Summary:
    """A recording or a speaker. Tables put the columns of `timing`, then `nativeness`, last."""

    total: float | None = None
    accuracy: float | None = None
    fluency: float | None = None
    prosody: float | None = None
    completeness: float | None = None
    level: str | None = None
    """The band of the total, or else the level that most of the speech was given."""
    nativeness: float | None = field(default=None, metadata=NO_COLUMN)
    timing: Fluency = field(default=Fluency(), metadata=NO_COLUMN)
    weights: dict[str, float] = field(default_factory=dict, repr=False, metadata=NO_COLUMN)
    """This and the rest are what pooling needs: here, the seconds or words behind each score."""
    level_s: dict[str, float] = field(default_factory=dict, repr=False, metadata=NO_COLUMN)
    band: bool = field(default=True, repr=False, metadata=NO_COLUMN)
