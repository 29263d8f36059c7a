"""A transcription with its phones at other times. Its words follow them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from praat_capt.acoustics.bands import STEP_S
from praat_capt.boundaries.odds import log_odds
from praat_capt.boundaries.placing import Edges, place
from praat_capt.intervals import TOLERANCE_S, Interval, containing
from praat_capt.phones.manners import PAUSE, VOWEL, manners_of
from praat_capt.recording import Recording
from praat_capt.transcription import TOUCHING_S, Phone, Transcription

_SHORTEST_VOWEL_S = 0.03
_SHORTEST_OTHER_S = 0.016
_SHORTEST_AFTER_ONSET_S = 0.02
"""Still enough for formants."""

_Span = TypeVar("_Span", bound=Interval)
Moves = Mapping[float, float]
"""Boundaries' new times, by their old."""


def on_landmarks(
    recording: Recording, transcription: Transcription, within: Sequence[Interval] = ()
) -> Transcription:
    """No phone leaves the span that it is `within`. A span that is a word keeps its edges."""
    phones = transcription.phones
    if not phones:
        return transcription
    times, manners, starts = _boundaries(phones)
    limits = _limits(recording, transcription, within)
    earliest, latest = np.full(len(times), -np.inf), np.full(len(times), np.inf)
    for side, rows in enumerate([starts, starts + 1]):
        earliest[rows] = np.maximum(earliest[rows], limits[:, side, 0])
        latest[rows] = np.minimum(latest[rows], limits[:, side, 1])
    earliest, latest = np.minimum(earliest, times), np.maximum(latest, times)
    usual = np.where(manners[1:, 0] == VOWEL, _SHORTEST_VOWEL_S, _SHORTEST_OTHER_S)

    guesses, first, last = (_frames(t - recording.start) for t in (times, earliest, latest))
    edges = Edges(
        guesses, first, last, np.minimum(_frames(usual), np.diff(guesses)), manners == PAUSE
    )
    odds = log_odds(recording, guesses, manners)
    found = np.round(
        recording.start + place(edges, odds, transcription.source == "given") * STEP_S, 3
    )
    found = _spaced(found.clip(earliest, latest), np.minimum(usual, np.diff(times)), latest)
    new = np.where(earliest == latest, times, found.round(9))
    moves = _unmoved(within)
    for phone, n in zip(phones, starts, strict=True):
        moves[phone.start], moves[phone.end] = new[n : n + 2].tolist()
    return _moved(transcription, moves)


def with_vowels_from(
    transcription: Transcription, onsets: Mapping[int, float], within: Sequence[Interval] = ()
) -> Transcription:
    """`onsets` says, by a stop's index, when the voice starts after it. So does a vowel there."""
    phones = transcription.phones
    fixed = _unmoved(within)
    moves = _unmoved(phones) | fixed
    for index, onset in onsets.items():
        if index + 1 == len(phones) or phones[index + 1].kind != "vowel":
            continue
        stop, vowel, *rest = phones[index : index + 3]
        # A vowel that is mostly devoiced borrows from the next sound. One that is wholly so stays.
        end = max(vowel.end, round(onset + _SHORTEST_AFTER_ONSET_S, 9))
        lends = rest and rest[0].kind == "other" and rest[0].end - end >= _SHORTEST_OTHER_S
        has_room = end == vowel.end or (lends and vowel.end not in fixed)
        is_free = stop.end == vowel.start and stop.end not in fixed
        if is_free and has_room and stop.start + TOUCHING_S < onset < vowel.end:
            moves[stop.end], moves[vowel.end] = onset, end
    return _moved(transcription, moves)


def moves_between(pairs: Iterable[tuple[Interval, Interval]]) -> Moves:
    """From intervals as they were and as they are."""
    return {a: b for old, new in pairs for a, b in ((old.start, new.start), (old.end, new.end))}


def retimed(spans: Sequence[_Span], moves: Moves) -> tuple[_Span, ...]:
    """A time that is no boundary keeps its place among those that are."""
    if not spans or not moves:
        return tuple(spans)
    old, new = np.array(sorted(moves.items())).T
    times = np.array([(span.start, span.end) for span in spans])
    between = (
        np.interp(times, old, np.maximum.accumulate(new) - old, left=0, right=0).round(3) + times
    )
    return tuple(
        replace(span, start=moves.get(span.start, start), end=moves.get(span.end, end))
        for span, (start, end) in zip(spans, between.round(9).tolist(), strict=True)
    )


def _unmoved(spans: Iterable[Interval]) -> dict[float, float]:
    return {time: time for span in spans for time in (span.start, span.end)}


def _moved(transcription: Transcription, moves: Moves) -> Transcription:
    phones = retimed(transcription.phones, moves)
    return replace(transcription, phones=phones, words=retimed(transcription.words, moves))


def _boundaries(phones: Iterable[Phone]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Their times, the manners on either side of each, and the one at which each phone starts."""
    times, manners, starts = [-np.inf], [[PAUSE, PAUSE]], []
    for phone in phones:
        first, last = (VOWEL, VOWEL) if phone.kind == "vowel" else manners_of(phone.symbol)
        if phone.start - times[-1] >= TOUCHING_S:
            times.append(phone.start)
            manners.append([PAUSE, PAUSE])
        manners[-1][1] = first
        starts.append(len(times) - 2)
        times.append(max(phone.end, times[-1]))
        manners.append([last, PAUSE])
    return np.array(times[1:]), np.array(manners[1:]), np.array(starts)


def _limits(
    recording: Recording, transcription: Transcription, within: Sequence[Interval]
) -> np.ndarray:
    """(phones, 2, 2): the earliest and the latest time for each one's start and its end."""
    phones, words = transcription.phones, set(transcription.words)
    limits = []
    for phone, n in zip(phones, containing(within, phones), strict=True):
        span = Interval(recording.start, recording.end) if n is None else within[n]
        free = max(span.start, recording.start), min(span.end, recording.end)
        is_word = replace(span, label=span.label.strip()) in words
        limits.append(
            [
                (time, time) if is_word and abs(time - edge) < TOLERANCE_S else free
                for time, edge in ((phone.start, span.start), (phone.end, span.end))
            ]
        )
    return np.array(limits)


def _frames(seconds: np.ndarray) -> np.ndarray:
    return np.rint(seconds / STEP_S).astype(int)


def _spaced(times: np.ndarray, least: np.ndarray, latest: np.ndarray) -> np.ndarray:
    """Rounding must not swallow a phone."""
    sums = np.concatenate([[0], least.cumsum()])
    pushed = np.minimum(np.maximum.accumulate(times - sums), latest - sums)
    return np.minimum.accumulate(pushed[::-1])[::-1] + sums
