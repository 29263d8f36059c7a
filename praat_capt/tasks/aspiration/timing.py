"""Time each stop's burst and voicing onset, so that no two stops claim the same sound."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from praat_capt.acoustics.burst_frames import BurstFrames, burst_frames
from praat_capt.acoustics.bursts import closure_start, release_end
from praat_capt.acoustics.voice_bar import breath_end
from praat_capt.errors import Problem
from praat_capt.inference.models import Model
from praat_capt.intervals import TOLERANCE_S, Interval
from praat_capt.languages import Language
from praat_capt.phones import parse
from praat_capt.recording import Recording
from praat_capt.tasks.aspiration import leads
from praat_capt.tasks.aspiration.convention import Convention, marked_as
from praat_capt.tasks.aspiration.decoding import (
    STRIDE,
    BurstSearch,
    Landmarks,
    decoded_landmarks,
    network_scores,
)
from praat_capt.transcription import Phone, Transcription

SHORTEST_S = 0.003
LONGEST_S = 10.0

_BEFORE_S = 0.2
_AFTER_S = 0.11
_WINDOW_STEP_MS = 160
_SHORTEST_WINDOW_MS = 480
_MOST_KEPT = 500
"""About 20 MB of windows, or four minutes of speech."""
_SLACK_S = 0.03
_CONTEXT_MS = 24
_SHORTEST_RELEASE_MS = 5
_LONGEST_CLOSURE_MS = 200
_FRICATIVES = frozenset(("F", "V", "TH", "DH", "S", "Z", "SH", "ZH", "CH", "JH"))


@dataclass(frozen=True)
class StopTiming:
    """One stop as heard. Frames and landmarks count milliseconds from `origin`."""

    origin: float
    frames: BurstFrames
    heard: Landmarks
    """What the classifiers read."""
    landmarks: Landmarks
    """The same, in the lab's convention if there is one."""
    span: Interval
    """The VOT, or else the release, or else the whole stop."""
    closed: int | None = None
    """When the closure starts."""
    lag_end: int | None = None
    """The vowel's first cycle, or the end of a breathy voiced release."""

    def seconds(self, frame: int | None) -> float | None:
        return None if frame is None else _seconds(self.origin, frame)


@dataclass(frozen=True)
class _Place:
    """What the grid says about where a stop is."""

    phone: Phone
    room: Interval
    """No landmark lies outside this."""
    after_stop: bool
    before_obstruent: bool
    before_vowel: bool
    """Or before a sound that the grid does not mark."""


def time_stops(
    recording: Recording,
    transcription: Transcription,
    model: Model,
    language: Language,
    convention: Convention | None = None,
) -> Iterator[tuple[int, StopTiming | Problem]]:
    """Each stop's index among the phones, and its timing, last stop first.

    Of two adjacent stops the second is the likelier to be released, so it chooses first.
    """
    phones = transcription.phones
    indices = [index for index, phone in enumerate(phones) if phone.kind == "stop"]
    borders = (_border(phones[first], phones[second]) for first, second in pairwise(indices))
    starts = list(accumulate(borders, max, initial=recording.start))
    latest = recording.end
    for index, earliest in zip(indices[::-1], starts[::-1], strict=False):
        phone = phones[index]
        place = _place(transcription, index, Interval(earliest, latest))
        taken = phone.mark
        if reason := _obstacle(recording, place):
            yield index, Problem(phone.start, phone.end, f'the stop "{phone.label}" {reason}')
        else:
            timing = _time(recording, place, model, language, convention)
            taken = taken or timing.span
            yield index, timing
        latest = min(latest, taken.start) if taken else latest


def _border(first: Phone, second: Phone) -> float:
    """The second stop's landmarks come after this time, which leaves the first one its own."""
    border = max(first.middle, min((first.end + second.start) / 2, second.start - _SLACK_S))
    return max(border, first.mark.end) if first.mark else border


def _place(transcription: Transcription, index: int, free: Interval) -> _Place:
    """Narrow the time that other stops leave free, to keep clear of the neighbouring phones."""
    phones, phone = transcription.phones, transcription.phones[index]
    start = max(free.start, phone.start - 1.5 * _SLACK_S) if phone.before else free.start
    # In a full grid, a stop with nothing after it ends the speech: what follows later is not its.
    end, obstruent = phone.end + 3 * _SLACK_S if phone.before else free.end, False
    before_vowel = not phone.before
    if index + 1 < len(phones):
        following = phones[index + 1]
        before_vowel = following.kind == "vowel" if phone.after else before_vowel
        if following.start - phone.end > 2 * _SLACK_S:
            end = min(end, following.start)
        elif obstruent := _is_obstruent(following, phone.after, transcription.phone_set):
            end = max(following.start, phone.end) + _SLACK_S / 2
        else:
            end = max(following.end, phone.end + 2 * _SLACK_S) + _SLACK_S
    after_stop = bool(phone.before) and index > 0 and phones[index - 1].kind == "stop"
    room = Interval(start, min(end, free.end))
    return _Place(phone, room, after_stop, obstruent and bool(phone.after), before_vowel)


def _is_obstruent(phone: Phone, heard: str, phone_set: str) -> bool:
    """Without a target, its label may be anything, and only what was heard counts."""
    reading = parse(phone.label if phone.target else heard, phone_set)
    return phone.kind == "stop" or (reading is not None and reading.target in _FRICATIVES)


def _obstacle(recording: Recording, place: _Place) -> str | None:
    phone = place.phone
    if phone.duration < SHORTEST_S - TOLERANCE_S:
        return "is too short to measure"
    if phone.duration > LONGEST_S:
        return f"is over {LONGEST_S:g} s long"
    if phone.start >= recording.end or phone.end <= recording.start:
        return "is outside the sound"
    if not phone.mark and phone.shared_s(place.room) < TOLERANCE_S:
        return "is covered by another stop's interval"
    if not np.ptp(recording.samples(phone.start - _BEFORE_S, phone.end + _AFTER_S)):
        return "is in digital silence"
    return None


def _heard(
    recording: Recording, model: Model, first: int, last: int
) -> tuple[BurstFrames, np.ndarray]:
    """Kept, since stops are timed to place the vowels after them and then to be measured."""
    kept, key = recording.stop_windows, (model.session, first, last)
    if key in kept:
        return kept[key]
    frames = burst_frames(recording.samples(*(recording.start + ms / 1000 for ms in (first, last))))
    heard = frames, network_scores(model, frames)
    if len(kept) < _MOST_KEPT:
        kept[key] = heard
    return heard


def _time(
    recording: Recording,
    place: _Place,
    model: Model,
    language: Language,
    convention: Convention | None,
) -> StopTiming:
    phone, room = place.phone, place.room
    # On a fixed grid and in big steps, so that moving a boundary seldom changes the frames.
    first = math.floor((phone.start - _BEFORE_S - recording.start) * 1000 / STRIDE) * STRIDE
    steps = math.ceil(((phone.end + _AFTER_S - recording.start) * 1000 - first) / _WINDOW_STEP_MS)
    last = first + max(steps * _WINDOW_STEP_MS, _SHORTEST_WINDOW_MS)
    origin = recording.start + first / 1000
    frames, scores = _heard(recording, model, first, last)
    search = BurstSearch(
        (phone.start - origin) * 1000,
        (phone.end - origin) * 1000,
        max(math.ceil((room.start - origin - TOLERANCE_S) * 1000), _CONTEXT_MS),
        min(math.floor((room.end - origin + TOLERANCE_S) * 1000), last - first - _CONTEXT_MS),
    )
    found = heard = decoded_landmarks(scores, frames, search)
    if heard.burst is None and place.before_vowel and not language.voices_closures_passively:
        found = leads.softly_released(frames, search)
    closed = None
    if found.burst is not None:
        if place.before_obstruent:
            found = replace(found, vowel=None, pulse=None)
        if not phone.before:
            found = leads.with_bar(found, frames, search, -first)
        if not phone.before and place.before_vowel:
            found = leads.with_later_release(found, frames, search)
        closed = None if place.after_stop else _closure(frames, phone, search, found)
        if not language.voices_closures_passively:
            found = leads.with_voiced_closure(found, frames, search, closed)
    if found.burst is None or (heard.burst is None and found.lead is None):
        whole = Interval(max(phone.start, room.start), min(phone.end, room.end))
        return StopTiming(origin, frames, heard, heard, whole)
    marked = marked_as(convention, frames, found, search) if convention else found
    start, end = (_seconds(origin, frame) for frame in span_of(frames, marked, search))
    span = Interval(max(start, room.start), min(end, room.end))
    lag_end = _lag_end(frames, marked, search) if place.before_vowel else marked.vowel
    return StopTiming(origin, frames, found, marked, span, closed, lag_end)


def _lag_end(frames: BurstFrames, found: Landmarks, search: BurstSearch) -> int | None:
    if found.lead is None or found.vowel is None:
        return found.vowel
    return breath_end(frames, found.vowel, search.latest)


def span_of(frames: BurstFrames, found: Landmarks, search: BurstSearch) -> tuple[int, int]:
    """A released stop's VOT, or its release noise if no voice follows."""
    assert found.burst is not None
    if found.lead is not None:
        return found.lead, found.burst
    limit = min(max(round(search.end), found.burst + _SHORTEST_RELEASE_MS), search.latest)
    return found.burst, found.vowel or release_end(frames, found.burst, limit)


def _closure(
    frames: BurstFrames, phone: Phone, search: BurstSearch, found: Landmarks
) -> int | None:
    """A long gap is a closure only if the grid says that no pause comes before the stop."""
    burst = found.burst
    assert burst is not None
    if phone.before:
        closed = closure_start(frames, min(round(search.start) - 60, burst - 100), burst, -45)
    else:
        closed = closure_start(frames, burst - _LONGEST_CLOSURE_MS, burst, -20)
    # What faded may have been the prevoicing itself.
    return None if closed and found.lead is not None and found.lead < closed else closed


def _seconds(origin: float, frame: int) -> float:
    return round(origin + frame / 1000, 9)
