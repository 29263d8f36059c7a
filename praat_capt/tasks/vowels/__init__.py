"""The vowel task: formants, their normalisation, and which vowel was heard."""

from praat_capt.tasks.vowels.records import TrackPoint, Vowel
from praat_capt.tasks.vowels.steps import analyse, check, choose, measure, pool

__all__ = ["TrackPoint", "Vowel", "analyse", "check", "choose", "measure", "pool"]
