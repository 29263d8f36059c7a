"""The consonant task: which consonant was heard, if any, and a vowel added beside it."""

from praat_capt.tasks.consonants.records import Consonant
from praat_capt.tasks.consonants.steps import check, measure

__all__ = ["Consonant", "check", "measure"]
