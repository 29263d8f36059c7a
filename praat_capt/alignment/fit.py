"""Whether a transcript is what was said, or something else altogether."""

from collections.abc import Sequence
from dataclasses import dataclass

from praat_capt.alignment.evidence import Stretch
from praat_capt.alignment.search import SpokenWord, run_margins
from praat_capt.errors import CaptError

_FEWEST_SPEECH_ROWS = 5
_ONE_WORD_ROWS = 150
_SURE_RUN_MARGIN = 220.0
"""About three seconds of clearly matching words in a row, which chance does not give."""
_READ_WEIGHT = 0.8
_LEAST_FIT = 1.65
"""A little below that of all the readings scored 4 or less in speechocean762's train split."""
FOREIGN_FITS = 1.5, 1.95
"""Outside English, more sounds pass for a phone, and no scorer says whether the speech is clear.
Hardly any of Common Voice's own sentences fit less than the first, or others more than the second.
"""


@dataclass(frozen=True)
class Fit:
    """How well the words of one text explain the speech in its stretch."""

    speech_rows: int
    gain: float
    doubt: float
    best_run_margin: float

    @classmethod
    def of(cls, stretch: Stretch, words: Sequence[SpokenWord]) -> "Fit":
        # Some wrong words must not cancel the right ones.
        gain = sum(max(word.gain, 0) for word in words)
        best_run = max((margin for margin, _ in run_margins(words)), default=0.0)
        return cls(int(stretch.speech.sum()), gain, stretch.doubt(), best_run)


def is_doubtful(fits: Sequence[Fit], read: int, unread: int, least: float = _LEAST_FIT) -> bool:
    """Whether the text fits no better than another would. Silence is refused."""
    speech_rows = sum(fit.speech_rows for fit in fits)
    if speech_rows < _FEWEST_SPEECH_ROWS:
        raise CaptError(
            "No speech was heard where the transcript has words. "
            "Check that this is the right sound and channel."
        )
    # The right text fits unclear speech less well, so the encoder's own doubt is allowed for.
    per_row = sum(fit.gain + fit.doubt for fit in fits) / speech_rows
    plausible = per_row + _READ_WEIGHT * read / (read + unread or 1) >= least
    surely_said = any(fit.best_run_margin >= _SURE_RUN_MARGIN for fit in fits)
    # One wrong word is a learner's error, to be scored.
    too_short_to_tell = read + unread <= 2 and speech_rows <= _ONE_WORD_ROWS
    return not (read and (plausible or surely_said or too_short_to_tell))
