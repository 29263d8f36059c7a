"""Whether a sound and its labels belong together: on which channel, and at which lag."""

from praat_capt.matching.agreement import Expected, expected_phones, expected_words
from praat_capt.matching.channel import on_best_channel
from praat_capt.matching.lag import check_extent, find_lag
from praat_capt.matching.levels import flaws

__all__ = [
    "Expected",
    "check_extent",
    "expected_phones",
    "expected_words",
    "find_lag",
    "flaws",
    "on_best_channel",
]
