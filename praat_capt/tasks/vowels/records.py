"""What is known about a vowel. Frequencies are in Hz, and `f2_50` is F2 at 50% of the vowel."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, fields
from typing import Any

import numpy as np

from praat_capt.errors import Problem
from praat_capt.intervals import Interval
from praat_capt.languages.norms import Evidence
from praat_capt.tasks.table import NO_COLUMN
from praat_capt.transcription import Verdict


@dataclass(frozen=True, slots=True)
class VowelToken:
    """A vowel without its many formant columns, while it waits for the speaker's others."""

    word: str
    start: float
    end: float
    label: str = ""
    target: str | None = None
    stress: int | None = None
    before: str = ""
    after: str = ""
    heard: str | None = None
    predicted: str | None = None
    confidence: float | None = None
    edited: bool = False
    overlap: bool = False
    f0: float | None = None

    _: KW_ONLY
    verdict: Verdict | None = field(default=None, repr=False, metadata=NO_COLUMN)
    tier_label: str = field(default="", metadata=NO_COLUMN)
    """`heard`, in the phone set of the grid."""
    evidence: Evidence | None = field(default=None, compare=False, repr=False, metadata=NO_COLUMN)
    features: np.ndarray | None = field(default=None, compare=False, repr=False, metadata=NO_COLUMN)

    @property
    def interval(self) -> Interval:
        return Interval(self.start, self.end, self.tier_label)


@dataclass(frozen=True, slots=True)
class Vowel(VowelToken):
    """A row of vowels.csv."""

    f1_20: float | None = None
    f2_20: float | None = None
    f3_20: float | None = None
    f1_50: float | None = None
    f2_50: float | None = None
    f3_50: float | None = None
    f1_80: float | None = None
    f2_80: float | None = None
    f3_80: float | None = None

    f0_bark: float | None = None
    f1_bark: float | None = None
    f2_bark: float | None = None
    f3_bark: float | None = None
    f4_bark: float | None = None
    """The Bark and normalised columns describe the midpoint."""
    f1_lobanov: float | None = None
    f2_lobanov: float | None = None
    f3_lobanov: float | None = None
    f1_nearey: float | None = None
    f2_nearey: float | None = None
    f3_nearey: float | None = None
    f1_f0_bark: float | None = None
    f2_f1_bark: float | None = None
    f3_f2_bark: float | None = None
    f4_f2_bark: float | None = None
    f4_f3_bark: float | None = None

    high: bool | None = None
    front: bool | None = None
    tense: bool | None = None
    f1_slope: float | None = None
    """The change from 10 to 75%."""
    f2_slope: float | None = None
    outlier: bool | None = None
    formant_confidence: float | None = None
    """How likely it is that F1 and F2 at the midpoint are free of a gross tracking error."""

    f4_20: float | None = None
    f4_50: float | None = None
    f4_80: float | None = None
    f1_10: float | None = None
    f2_10: float | None = None
    f3_10: float | None = None
    f4_10: float | None = None
    f1_75: float | None = None
    f2_75: float | None = None
    f3_75: float | None = None
    f4_75: float | None = None
    b1_10: float | None = None
    b2_10: float | None = None
    b3_10: float | None = None
    b4_10: float | None = None
    b1_50: float | None = None
    b2_50: float | None = None
    b3_50: float | None = None
    b4_50: float | None = None
    b1_75: float | None = None
    b2_75: float | None = None
    b3_75: float | None = None
    b4_75: float | None = None
    f1_dct0: float | None = None
    f1_dct1: float | None = None
    f1_dct2: float | None = None
    f2_dct0: float | None = None
    f2_dct1: float | None = None
    f2_dct2: float | None = None
    f3_dct0: float | None = None
    f3_dct1: float | None = None
    f3_dct2: float | None = None

    excerpt_start: float | None = None
    """This and the next four columns repeat the analysis in Praat."""
    excerpt_end: float | None = None
    time_step: float | None = None
    n_formants: float | None = None
    ceiling_hz: float | None = None
    duration_ms: float | None = None

    lexical_set: str = ""
    """Wells's keyword, by the word and not by the sound."""

    checked: bool = False

    @classmethod
    def of(cls, token: VowelToken, columns: Mapping[str, Any]) -> "Vowel":
        own = {item.name: getattr(token, item.name) for item in fields(VowelToken)}
        own["duration_ms"] = round(1000 * (token.end - token.start), 3)
        own["lexical_set"] = token.evidence.norm.lexical_set if token.evidence else ""
        return cls(**{**own, **columns})


@dataclass(frozen=True, slots=True)
class TrackPoint:
    """One analysis frame of the vowel from `start` to `end`."""

    word: str
    start: float
    end: float
    target: str | None
    time: float
    f1: float | None
    f2: float | None
    f3: float | None
    f4: float | None
    b1: float | None
    b2: float | None
    b3: float | None
    b4: float | None


@dataclass(frozen=True)
class VowelResult:
    """One speaker in one recording. `tracks` is empty unless the settings ask for them."""

    vowels: tuple[Vowel, ...]
    problems: tuple[Problem, ...]
    tracks: tuple[TrackPoint, ...]
