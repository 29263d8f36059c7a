"""How far speech sounds like English at all, and like a native's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from praat_capt.inference import segments
from praat_capt.inference.frames import EMBEDDING_STEP_S, STEP_S, Frames
from praat_capt.inference.models import load_model
from praat_capt.intervals import Interval, places_inside
from praat_capt.sharing import portions

FEATURES = "encoder-sounds"

# Chosen on the validation speakers.
FOREIGN_BELOW, DOUBTFUL_BELOW = -1.6, -0.5
_BACKWARDS_BELOW = -1.0

_SURELY_BACKWARDS_BELOW = -2.5
"""A few learners come near -2, and a reader of the right text must keep their score."""

_BLOCK = 400
_CONTEXT_S = 5.0
"""One sentence of a strong accent may pass for another language, and those around it seldom do."""
_DOUBT = 15
"""Phones that count as no evidence, so that a few words prove little."""
_FEWEST_PHONES = 8


@dataclass(frozen=True)
class Likeness:
    """Log odds. `english` means something only for recognised phones."""

    english: float
    forwards: float
    native: float

    def is_foreign(self, has_targets: bool) -> bool:
        """A text that fits shows the language, but the aligner finds it even in reversed speech."""
        if has_targets:
            return self.forwards < _SURELY_BACKWARDS_BELOW
        return self.forwards < _BACKWARDS_BELOW or self.english < FOREIGN_BELOW


class LikenessTrack:
    """The evidence of each of one speaker's phones."""

    def __init__(self, frames: Frames, phones: Sequence[Interval]) -> None:
        model = load_model("likeness", "capt")
        self._phones = phones
        blocks = (sound_features(frames, block) for block in portions(phones, _BLOCK))
        logits = (model.run(features=features)[0] for features in blocks)
        self._logits = np.vstack([np.empty((0, 3), np.float32), *logits])

    def of(self, span: Interval) -> Likeness:
        """The span has at least one phone."""
        around = Interval(span.start - _CONTEXT_S, span.end + _CONTEXT_S)
        own, near = (self._logits[places_inside(self._phones, s)] for s in (span, around))
        english, forwards, _ = np.sum(near, axis=0) / (len(near) + _DOUBT)
        if len(near) < _FEWEST_PHONES:
            english = forwards = np.inf
        return Likeness(float(english), float(forwards), float(np.mean(own, axis=0)[2]))


def sound_features(frames: Frames, phones: Sequence[Interval]) -> np.ndarray:
    """Each phone's mean posteriors and embeddings: nothing of its label or its length."""
    starts, ends = segments.edges(phones, frames.start)
    columns = (
        np.exp(segments.at_points(frames.log_posteriors, starts, ends, STEP_S)),
        segments.at_points(frames.score_embeddings, starts, ends, EMBEDDING_STEP_S),
        segments.at_points(frames.vowel_embeddings, starts, ends, EMBEDDING_STEP_S),
    )
    return np.concatenate(columns, axis=2).mean(axis=1)
