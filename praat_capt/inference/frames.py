"""What the shared encoder hears in a recording."""

from dataclasses import dataclass

import numpy as np

from praat_capt.disk_array import DiskArray
from praat_capt.phones import CONSONANTS, VOWELS
from praat_capt.phones.english import EXTRA_IPA

CLASSES = ("SIL", *VOWELS, *CONSONANTS)
"""The columns of the phone posteriors. SIL is anything but speech: silence, noise or music."""
STRICT_CLASSES = (*CLASSES, *EXTRA_IPA)
VOWEL_COLUMNS = slice(1, 1 + len(VOWELS))
"""Of both."""

STEP_S = 0.01
EMBEDDING_STEP_S = 0.02
_BLOCK = 10_000

Rows = np.ndarray | DiskArray


@dataclass(frozen=True)
class Frames:
    """Row n covers the time from `start + n * step` to the next row's. Arrays are float16."""

    start: float
    log_posteriors: Rows
    """(10 ms rows, CLASSES)"""
    boundary_logits: np.ndarray
    """(10 ms rows,): the log odds that a phone or a pause starts with this row."""
    strict_log_posteriors: Rows
    """(10 ms rows, STRICT_CLASSES), from a head that forgives no accent, and knows no words."""
    vowel_embeddings: Rows
    """(20 ms rows, width), from the lower layers, which do not guess a vowel from its word."""
    score_embeddings: Rows
    """(20 ms rows, width), from the top layer."""

    @property
    def doubt(self) -> float:
        """Minus the log posterior of the likeliest class, in the mean over any rows of speech."""
        rows = self.log_posteriors
        blocks = (rows[first : first + _BLOCK] for first in range(0, len(rows), _BLOCK))
        likeliest = np.concatenate([x[x[:, 0] < np.log(0.5)].max(axis=1) for x in blocks])
        return -float(likeliest.mean(dtype=float)) if len(likeliest) else np.inf

    def rows(self, start: float, end: float, step_s: float = STEP_S) -> slice:
        """The rows nearest to a stretch of time: at least one."""
        count = round(len(self.log_posteriors) * STEP_S / step_s)
        first = min(max(round((start - self.start) / step_s), 0), count - 1)
        return slice(first, min(max(round((end - self.start) / step_s), first + 1), count))
