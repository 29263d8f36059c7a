"""The three tasks' records to what a learner should work on."""

from praat_capt.tasks.feedback.advice import advise

__all__ = ["advise"]
