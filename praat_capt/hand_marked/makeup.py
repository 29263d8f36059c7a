"""What kinds of sound fill an interval, which the encoder can tell in any language."""

from dataclasses import dataclass

import numpy as np

from praat_capt.inference.frames import CLASSES, Frames
from praat_capt.intervals import Interval
from praat_capt.phones import SONORANTS, STOPS, VOWELS

VOWEL_LIKE = ("L", "R", "W", "Y")
"""What other languages' vowels are often heard as."""

_FRICATIVES = [name for name in CLASSES[1:] if name not in (*VOWELS, *SONORANTS, *STOPS)]
_KINDS = np.array(
    [np.isin(CLASSES, kind) for kind in (VOWELS, SONORANTS, VOWEL_LIKE, STOPS, _FRICATIVES)],
    np.float32,
)
_EDGE_S = 0.04
"""So much of its neighbours may be heard at a sound's two ends together."""
_SHORTEST_ITEM_S = 0.2


@dataclass(frozen=True)
class Makeup:
    """Shares of the interval. The rest is silence."""

    duration: float
    vowel: float
    sonorant: float
    vowel_like: float
    """A part of `sonorant`."""
    stop: float
    fricative: float
    likeliest: str
    """The English phone of which there is most."""

    @classmethod
    def of(cls, frames: Frames, span: Interval) -> "Makeup":
        rows = frames.log_posteriors[frames.rows(span.start, span.end)]
        shares = np.exp(rows.astype(np.float32)).mean(axis=0)
        vowel, sonorant, like, stop, fricative = (_KINDS @ shares).tolist()
        likeliest = CLASSES[1 + int(shares[1:].argmax())]
        return cls(span.duration, vowel, sonorant, like, stop, fricative, likeliest)

    @property
    def obstruent(self) -> float:
        return self.stop + self.fricative

    @property
    def is_vowel(self) -> bool:
        """Silence may be its fading end."""
        consonants = self.obstruent + self.sonorant - self.vowel_like
        is_mostly = self.vowel + self.vowel_like > max(0.5, 2 * consonants)
        return is_mostly and self.vowel > 0.2 and self.obstruent * self.duration < _EDGE_S

    @property
    def has_vowel(self) -> bool:
        return self.vowel > 0.5 or (self.vowel > 0.15 and self.vowel * self.duration > _EDGE_S)

    @property
    def is_obstruent(self) -> bool:
        return self.obstruent > 0.4 and not self.has_vowel

    @property
    def is_item(self) -> bool:
        """Whether it plainly holds a vowel and more, as a word does."""
        has_consonant = self.obstruent > 0.2 and self.obstruent * self.duration > 2 * _EDGE_S
        return self.duration > _SHORTEST_ITEM_S and self.has_vowel and has_consonant
