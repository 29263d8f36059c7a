"""The vowel task: formants, their normalisation, and which vowel was heard."""

from praat_capt.tasks.vowels.analysis import Analysis
from praat_capt.tasks.vowels.formant_choice import Choice
from praat_capt.tasks.vowels.records import TrackPoint, Vowel, VowelResult
from praat_capt.tasks.vowels.steps import (
    Measurement,
    analyse,
    check,
    choose,
    describe,
    finish,
    measure,
)

__all__ = [
    "Analysis",
    "Choice",
    "Measurement",
    "TrackPoint",
    "Vowel",
    "VowelResult",
    "analyse",
    "check",
    "choose",
    "describe",
    "finish",
    "measure",
]
