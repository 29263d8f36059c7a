"""A speaker's turns, between the other speakers' turns."""

import bisect
from collections.abc import Iterable

from praat_capt.intervals import Interval, runs
from praat_capt.transcription import Transcription

TOUCH_S = 0.005
"""Intervals nearer than this have no silence between them."""

_OTHERS_S = 0.1
"""Another speaker who is heard for this long in a silence has taken the turn."""
_ASIDE_S = 2.0
"""So much speech that is not in the transcript is no filler, and may be somebody else's."""


def turns(speech: Iterable[Interval], transcription: Transcription) -> list[Interval]:
    """From the first sound to the last of each stretch that nobody else's speech interrupts."""
    others, added = runs(transcription.other_speech, TOUCH_S), runs(transcription.added, TOUCH_S)
    spans: list[Interval] = []
    for run in runs(speech, TOUCH_S):
        gap = Interval(spans[-1].end, run.start) if spans else None
        if gap and _heard_s(others, gap) < _OTHERS_S and _heard_s(added, gap) < _ASIDE_S:
            run = Interval(spans.pop().start, run.end)
        spans.append(run)
    return spans


def _heard_s(others: list[Interval], silence: Interval) -> float:
    first = bisect.bisect(others, silence.start, key=lambda other: other.end)
    last = bisect.bisect(others, silence.end, key=lambda other: other.start)
    return sum(other.shared_s(silence) for other in others[first:last])
