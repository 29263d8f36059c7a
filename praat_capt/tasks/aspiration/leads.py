"""The voicing leads that the network cannot know of, since it does not see where the phone is."""

from dataclasses import replace

from praat_capt.acoustics.burst_frames import BurstFrames
from praat_capt.acoustics.voice_bar import bar_start, soft_release, voiced_share
from praat_capt.tasks.aspiration.decoding import BurstSearch, Landmarks

_MOSTLY_VOICED = 0.5
"""Abramson and Whalen's (2017) share of a closure that makes the VOT negative."""
_PAUSE_MS = (70, 15)
"""The stretch before the phone that shows what silence sounds like."""
_SAME_LEAD_MS = 15
_SURE = 0.9
_NEAR = 0.6
"""For what the network missed: the probabilities that it is there, and near the estimate."""


def with_bar(
    found: Landmarks, frames: BurstFrames, search: BurstSearch, sound_start: int
) -> Landmarks:
    """Voicing that starts inside the phone is a lead, though it may sound like an earlier word."""
    assert found.burst is not None
    first, last = (round(search.start) - ms for ms in _PAUSE_MS)
    pause = slice(max(first, sound_start), max(last, sound_start + 10))
    start = bar_start(frames, pause, found.burst)
    if start is None or start < search.earliest:
        return found
    found = replace(found, prevoiced=max(found.prevoiced, _SURE))
    if found.lead is not None and found.lead < start + _SAME_LEAD_MS:
        return found
    return replace(found, lead=start, near_voicing=_NEAR)


def with_voiced_closure(
    found: Landmarks, frames: BurstFrames, search: BurstSearch, closed: int | None
) -> Landmarks:
    """Voicing that carries on from the previous sound, through most of the closure."""
    assert found.burst is not None
    if found.lead is not None or closed is None or closed < search.earliest:
        return found
    share = voiced_share(frames, closed, found.burst) or 0
    if share <= _MOSTLY_VOICED:
        return found
    return replace(found, lead=closed, prevoiced=share, near_voicing=_NEAR)


def softly_released(frames: BurstFrames, search: BurstSearch) -> Landmarks:
    """A voiced closure may open with no burst, and its voicing is a lead all the same."""
    first, last = max(round(search.start), search.earliest), min(round(search.end), search.latest)
    at = soft_release(frames, slice(first, last), search.latest)
    return Landmarks(_SURE, at, at, at, near_burst=_NEAR)
