"""How well a tier's intervals agree with what the encoder hears, at each lag."""

import functools
import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from praat_capt.inference.frames import CLASSES, STEP_S, Frames
from praat_capt.intervals import Interval
from praat_capt.phones import ALIKE_PHONES, SONORANTS, STOPS, VOWELS, parse
from praat_capt.phones.dictionary import look_up
from praat_capt.transcription import Transcription

REACH = 100
"""The greatest lag, in rows. It is also the column of no lag."""
CHANCE = 0.25
"""The agreement of a long phone tier with some other speech."""

_BLOCK_S = 20
_ALIKE, _SAME_KIND = 0.6, 0.3
_NEAREST = {"vowel": VOWELS, "stop": STOPS}


@dataclass(frozen=True, slots=True)
class Expected(Interval):
    """A phone or a word."""

    phones: tuple[str, ...] = ()
    """The English phones that would be heard in it."""
    is_word: bool = False


def expected_phones(transcription: Transcription) -> list[Expected]:
    """In any language. A consonant that is like none of English is left out."""
    found = []
    for phone in transcription.phones:
        reading = parse(phone.label, transcription.phone_set) if phone.target else None
        like = (reading.english if reading else ()) or _NEAREST.get(phone.kind)
        if phones := (phone.target,) if phone.target in CLASSES[1:] else like:
            found.append(Expected(phone.start, phone.end, phone.label, phones))
    return found


def expected_words(words: Iterable[Interval]) -> list[Expected]:
    """Of those that the dictionary has."""
    return [
        Expected(word.start, word.end, word.label, tuple(p.rstrip("012") for p in ways[0]), True)
        for word in words
        if (ways := look_up(word.label))
    ]


def blocks(expected: Iterable[Expected]) -> list[list[Expected]]:
    """Short stretches, so that memory does not grow with the recording."""
    return [list(own) for _, own in itertools.groupby(expected, lambda e: e.start // _BLOCK_S)]


def agreement(frames: Frames, expected: Sequence[Expected]) -> np.ndarray:
    """(intervals, lags): from 0 to 1, how much of each is heard that much later in the sound."""
    none = np.empty((0, 2 * REACH + 1), np.float32)
    return np.vstack([none, *(_of_block(frames, block) for block in blocks(expected))])


def _of_block(frames: Frames, expected: Sequence[Expected]) -> np.ndarray:
    times = np.array([(item.start, item.end) for item in expected])
    firsts, stops = np.rint((times - frames.start) / STEP_S).astype(int).T
    # However far a label lies outside the sound, it costs no more than the sound's own rows.
    firsts, stops = (
        x.clip(-2 * REACH, len(frames.log_posteriors) + REACH) for x in (firsts, stops)
    )
    stops = np.maximum(stops, firsts + 1)
    rows = np.arange(firsts.min() - REACH, stops.max() + REACH)
    heard = np.zeros((len(rows), len(CLASSES)), np.float32)
    is_inside = (rows >= 0) & (rows < len(frames.log_posteriors))
    heard[is_inside] = np.exp(frames.log_posteriors[rows[is_inside]].astype(np.float32))
    credit = np.array([_credit(item.phones) for item in expected])
    sums = np.pad((credit @ heard.T).cumsum(axis=1), ((0, 0), (1, 0)))
    lags = np.arange(-REACH, REACH + 1) - rows[0]
    before, after = (np.take_along_axis(sums, x[:, None] + lags, 1) for x in (firsts, stops))
    return (after - before) / (stops - firsts)[:, None].astype(np.float32)


@functools.lru_cache(maxsize=4096)
def _credit(phones: tuple[str, ...]) -> np.ndarray:
    """What each class counts for. Part credit lets an accent or another language agree too."""
    obstruents = [name for name in CLASSES[1:] if name not in (*VOWELS, *SONORANTS)]
    credit = np.zeros(len(CLASSES), np.float32)
    kinds = VOWELS, SONORANTS, obstruents
    for groups, worth in (kinds, _SAME_KIND), (ALIKE_PHONES, _ALIKE), ([phones], 1):
        for group in groups:
            if set(group) & set(phones):
                credit[[CLASSES.index(name) for name in group]] = worth
    return credit
