"""The voicing leads that the network cannot know of, since it does not see where the phone is."""

from dataclasses import replace

from praat_capt.acoustics.burst_frames import BurstFrames
from praat_capt.acoustics.voice_bar import bar_start, soft_release, voiced_share
from praat_capt.tasks.aspiration.decoding import BurstSearch, Landmarks

_MOSTLY_VOICED = 0.5
"""Abramson and Whalen's (2017) share of a closure that makes the VOT negative."""
_FULLY_VOICED = 0.9
_SHORT_LAG_MS = 35
_PAUSE_MS = (70, 15)
"""The stretch before the phone that shows what silence sounds like."""
_SAME_LEAD_MS = 6
_ABRUPT_MS = 25
_SHORTEST_BAR_MS = 25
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
    return replace(found, lead=start, near=_NEAR)


def with_later_release(found: Landmarks, frames: BurstFrames, search: BurstSearch) -> Landmarks:
    """A loud bar that opens with no burst sounds like a release and a vowel, but a muffled one."""
    assert found.burst is not None
    if found.lead is not None or found.pulse is None or found.pulse - found.burst > _ABRUPT_MS:
        return found
    bar = slice(found.pulse + _SHORTEST_BAR_MS, min(round(search.end), search.latest))
    at = soft_release(frames, bar, search.latest)
    if at is None or (voiced_share(frames, found.pulse, at) or 0) <= _MOSTLY_VOICED:
        return found
    return Landmarks(_SURE, at, at, at, found.vowel, _SURE, _NEAR)


def with_voiced_closure(
    found: Landmarks, frames: BurstFrames, search: BurstSearch, closed: int | None
) -> Landmarks:
    """Voicing that carries on from the previous sound, through most of the closure."""
    assert found.burst is not None
    if found.lead is not None or closed is None or closed < search.earliest:
        return found
    share = voiced_share(frames, closed, found.burst) or 0
    # Before aspiration, what fades in a closure is far more often the room's echo than a voice.
    is_aspirated = found.vowel is not None and found.vowel - found.burst > _SHORT_LAG_MS
    if share <= (_FULLY_VOICED if is_aspirated else _MOSTLY_VOICED):
        return found
    return replace(found, lead=closed, prevoiced=share, near=_NEAR)


def softly_released(frames: BurstFrames, search: BurstSearch) -> Landmarks:
    """A voiced closure may open with no burst, and its voicing is a lead all the same."""
    first, last = max(round(search.start), search.earliest), min(round(search.end), search.latest)
    at = soft_release(frames, slice(first, last), search.latest)
    return Landmarks(_SURE, at, at, at, near=_NEAR)
