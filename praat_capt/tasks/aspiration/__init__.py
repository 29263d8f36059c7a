"""The aspiration task: each stop's voice onset time, and what kind of stop was heard."""

from praat_capt.tasks.aspiration.records import Stop, StopResult
from praat_capt.tasks.aspiration.steps import check, measure, timings

__all__ = ["Stop", "StopResult", "check", "measure", "timings"]
