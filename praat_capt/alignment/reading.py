"""One text laid on one stretch of sound, in seconds."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from praat_capt.alignment import gaps, passage, search
from praat_capt.alignment.evidence import Stretch
from praat_capt.alignment.fit import Fit
from praat_capt.alignment.search import SpokenWord
from praat_capt.alignment.text import Token
from praat_capt.inference.frames import Frames
from praat_capt.intervals import Interval
from praat_capt.transcription import UnreadWord

_WORD_MARGIN_S = 0.1
"""Less silence than this at the edge of a given word belongs to the word's outer phone."""


@dataclass(frozen=True)
class Reading:
    phones: Sequence[Interval] = ()
    words: Sequence[Interval] = ()
    unread: Sequence[UnreadWord] = ()
    added: Sequence[Interval] = ()
    fits: Sequence[Fit] = ()


def of_passage(
    frames: Frames, span: Interval, tokens: Sequence[Token], blindly: bool = False
) -> Reading:
    """Words anywhere inside the span, where the reader may skip, repeat or add some.

    `blindly` spreads them all over the speech, for a reader whom the search cannot follow.
    """
    stretch = Stretch.without_long_pauses(frames, frames.rows(span.start, span.end))
    words = gaps.fill(stretch, tokens, [] if blindly else passage.follow(stretch, tokens))
    return Reading(
        phones=[phone for word in words for phone in _phones(stretch, word, span)],
        words=[_timed(stretch, word.start, word.end, span, word.label) for word in words],
        unread=_unread(tokens, words),
        added=[_timed(stretch, *run, span) for run in gaps.added(stretch, words)],
        fits=[Fit.of(stretch, words)],
    )


def of_word(frames: Frames, word: Interval, tokens: Sequence[Token]) -> Reading:
    """The phones of a word whose boundaries the user has given."""
    rows = frames.rows(word.start, word.end)
    stretch = Stretch(frames, np.arange(rows.start, rows.stop))
    tokens = [replace(token, optional=False) for token in tokens]
    every = range(len(tokens))
    parts = search.force(stretch, tokens, every) or search.force(stretch, tokens, every, shortest=1)
    phones = [phone for part in parts for phone in _phones(stretch, part, word)]
    if phones and all(phone.duration > 0 for phone in phones):
        if phones[0].start - word.start < _WORD_MARGIN_S:
            phones[0] = replace(phones[0], start=word.start)
        if word.end - phones[-1].end < _WORD_MARGIN_S:
            phones[-1] = replace(phones[-1], end=word.end)
    else:  # under 10 ms of sound a phone, so each will be reported as too short to measure
        labels = [phone for token in tokens for phone in token.phones]
        edges = pairwise(np.linspace(word.start, word.end, len(labels) + 1).tolist())
        phones = [Interval(*times, label) for times, label in zip(edges, labels, strict=True)]
    return Reading(phones, [word], fits=[Fit.of(stretch, parts)])


def unlabelled(frames: Frames, labelled: Sequence[Interval]) -> list[Interval]:
    """The speech that lies between intervals, as when a word tier marks only key words."""
    spans = sorted(labelled, key=lambda span: span.start)
    ends = accumulate((span.end for span in spans), max)
    found = []
    for end, following in zip(ends, spans[1:], strict=False):
        gap = Interval(end, following.start)
        if gap.duration > _WORD_MARGIN_S:
            stretch = Stretch.without_long_pauses(frames, frames.rows(gap.start, gap.end))
            found += [_timed(stretch, *run, gap) for run in gaps.added(stretch, [])]
    return found


def joined(readings: Sequence[Reading]) -> Reading:
    """Readings that follow one another, as one."""
    words_before = accumulate((len(reading.words) for reading in readings), initial=0)
    return Reading(
        phones=[phone for reading in readings for phone in reading.phones],
        words=[word for reading in readings for word in reading.words],
        unread=[
            UnreadWord(word.label, word.position + offset)
            for reading, offset in zip(readings, words_before, strict=False)
            for word in reading.unread
        ],
        added=[run for reading in readings for run in reading.added],
        fits=[fit for reading in readings for fit in reading.fits],
    )


def _phones(stretch: Stretch, word: SpokenWord, span: Interval) -> list[Interval]:
    phones = zip(pairwise(word.edges), word.phones, strict=True)
    return [_timed(stretch, first, last, span, label) for (first, last), label in phones]


def _timed(stretch: Stretch, first: int, last: int, span: Interval, label: str = "") -> Interval:
    start, end = stretch.times(first, last)
    return Interval(max(start, span.start), min(end, span.end), label)


def _unread(tokens: Sequence[Token], words: Sequence[SpokenWord]) -> list[UnreadWord]:
    said = {word.token for word in words}
    furthest = list(accumulate((word.token for word in words), max))
    return [
        UnreadWord(token.label, bisect.bisect(furthest, index))
        for index, token in enumerate(tokens)
        if index not in said and not token.optional
    ]
