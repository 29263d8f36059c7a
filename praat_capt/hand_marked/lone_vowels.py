"""Whether an interval is a vowel that was marked apart from its word, or else the word."""

import re
import unicodedata

import numpy as np

from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.hand_marked.makeup import Makeup
from praat_capt.intervals import Interval
from praat_capt.recording import Recording
from praat_capt.textgrid.codes import is_code

POSSIBLE, LIKELY, CERTAIN = 2.9, 3.5, 4.5
"""Numbers of signs, in the mean over a tier."""

_EDGE_S = 0.02
_FRAME = SAMPLING_RATE // 100
_DIP, _FAINTEST = 0.1, 0.016
"""Of the interval's greatest power: 10 and 18 dB less."""
_BESIDE_S = 0.25
_LONGEST_S = 0.24
_LETTER_S = 0.05
_USUAL_LETTERS = 3
_MOSTLY = 0.68
_OBSTRUENT = re.compile("[bcdfgɡjkpqstvxzʃʒ]")


def signs_of_vowel(recording: Recording, span: Interval) -> int:
    """From 0 to 6. No one of them holds for all vowels, nor fails for all words."""
    edge = min(_EDGE_S, span.duration / 4)
    core = Makeup.of(recording.frames, Interval(span.start + edge, span.end - edge))
    power = _power(recording, span.start, span.end)
    whole = Makeup.of(recording.frames, span)
    is_in_speech = _beside(recording, span) > _FAINTEST * power.max()
    is_level = power[1 : len(power) * 2 // 3].min(initial=power.max()) > _DIP * power.max()
    is_spelt_with_more = not is_code(span.label) and _OBSTRUENT.search(span.label.lower())
    lacks_its_sounds = is_spelt_with_more and (is_in_speech or is_level) and whole.is_vowel
    signs = (
        (core.obstruent + core.sonorant - core.vowel_like) * core.duration <= _EDGE_S,
        whole.vowel > _MOSTLY,
        is_level,
        is_in_speech,  # "away" is all vowel too, but stands alone
        span.duration < _LONGEST_S,
        span.duration < _LETTER_S * _letters(span.label) or lacks_its_sounds,
    )
    return sum(map(bool, signs))


def _beside(recording: Recording, span: Interval) -> float:
    before = _power(recording, span.start - _BESIDE_S, span.start - _EDGE_S / 2)
    return max(before.max(), _power(recording, span.end + _EDGE_S, span.end + _BESIDE_S).max())


def _power(recording: Recording, start: float, end: float) -> np.ndarray:
    samples = recording.samples(start, max(end, start + _EDGE_S))
    return samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME).var(axis=1)


def _letters(label: str) -> int:
    """A Chinese or Japanese character counts for two."""
    kinds = ("Ll", "Lo", "Mc")
    letters = [
        c for c in unicodedata.normalize("NFD", label.lower()) if unicodedata.category(c) in kinds
    ]
    count = len(letters) + sum("\u3040" <= letter <= "\u9fff" for letter in letters)
    return _USUAL_LETTERS if is_code(label) or not count else count
