"""Things to work on."""

from dataclasses import dataclass, field
from typing import Literal

from praat_capt.tasks.table import NO_COLUMN

ErrorKind = Literal["vowel", "consonant", "omitted", "added", "aspiration", "stress", "word"]


@dataclass(frozen=True)
class Mispronunciation:
    """A row of errors.csv. The times are the sound's, or the word's where no one sound is meant."""

    word: str
    start: float
    end: float
    kind: ErrorKind
    target: str
    heard: str
    confidence: float
    advice: str
    """A sentence for someone who cannot read IPA."""
    point: str = field(metadata=NO_COLUMN)
    """What the feedback tier says."""
