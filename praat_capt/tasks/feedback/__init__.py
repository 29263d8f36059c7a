"""The tasks' records to what a learner should work on."""

from praat_capt.tasks.feedback.advice import advise, as_reviewed, with_scores_in_step
from praat_capt.tasks.feedback.habits import Habits, habits_of
from praat_capt.tasks.feedback.records import Mispronunciation

__all__ = [
    "Habits",
    "Mispronunciation",
    "advise",
    "as_reviewed",
    "habits_of",
    "with_scores_in_step",
]
