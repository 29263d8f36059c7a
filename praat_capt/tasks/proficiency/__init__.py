"""The proficiency task: scores for phones, words and utterances, levels and fluency."""

from praat_capt.tasks.proficiency.records import (
    PhoneScore,
    ProficiencyResult,
    Summary,
    Utterance,
    WordScore,
)
from praat_capt.tasks.proficiency.steps import check, measure
from praat_capt.tasks.proficiency.summary import pool, summarise

__all__ = [
    "PhoneScore",
    "ProficiencyResult",
    "Summary",
    "Utterance",
    "WordScore",
    "check",
    "measure",
    "pool",
    "summarise",
]
