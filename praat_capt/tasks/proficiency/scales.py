"""From the experts' four opinions, which all move together, to scores that mean their names."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from praat_capt.inference.models import load_model
from praat_capt.tasks.proficiency.likeness import FOREIGN_BELOW, Likeness
from praat_capt.tasks.proficiency.melody import Melody
from praat_capt.tasks.proficiency.scoring import Scores
from praat_capt.tasks.proficiency.stress import WordStress
from praat_capt.transcription import Phone

FEATURES = "encoder-opinions"

# Chosen on the validation speakers.
_ENGLISH_FROM = 0.3
_DOUBTFUL_CEILING = 5.0

_PROSODY_FLOOR = 3.0
"""Flat melody and wrong stress each take a share of what a score has above this."""
_RANGES_ST, _FLATNESS_SHARES = (0.5, 2.0, 3.0, 5.0), (0.45, 0.15, 0.05, 0.0)
_MELODY_SYLLABLES = (1, 5)
"""A single syllable may be level, and a phrase of this many may not."""
_STRESS_SHARE, _STRESS_DOUBT = 0.5, 2


@dataclass(frozen=True)
class Delivery:
    """What was heard in one utterance, beside the scorer's opinion of it."""

    phones: Sequence[Phone]
    has_targets: bool
    likeness: Likeness
    melody: Melody
    stresses: Collection[WordStress]


def utterance_scores(scores: Scores, delivery: Delivery) -> np.ndarray:
    """Total, accuracy, fluency, prosody and nativeness."""
    total, _, fluency, prosody = scores.utterance
    model = load_model("scales", "capt")
    accuracy, nativeness = model.run(features=opinions(scores, delivery.likeness))[0]
    values = total, accuracy, fluency, _prosody(prosody, delivery), nativeness
    return np.minimum(values, _ceiling(delivery))


def opinions(scores: Scores, likeness: Likeness) -> np.ndarray:
    """What the model of accuracy and nativeness reads."""
    return np.r_[
        scores.utterance,
        likeness.native,
        np.log(2.02 - scores.phones).mean(),
        np.log(10.1 - scores.words).mean(),
        scores.phones.mean(),
        scores.words.mean(),
        scores.measures,
    ].astype(np.float32)


def _prosody(experts: float, delivery: Delivery) -> float:
    """The experts' prosody is nearly their fluency: it hardly falls for a monotone."""
    flatness = 0.0
    if delivery.melody.range_st is not None:
        syllables = sum(phone.kind == "vowel" for phone in delivery.phones)
        length = np.interp(syllables, _MELODY_SYLLABLES, (0, 1))
        flatness = length * np.interp(delivery.melody.range_st, _RANGES_ST, _FLATNESS_SHARES)
    # Squared, so that many slight doubts do not add up to an error.
    errors = sum(word.error_probability**2 for word in delivery.stresses)
    misstress = _STRESS_SHARE * errors / (len(delivery.stresses) + _STRESS_DOUBT)
    return experts - max(experts - _PROSODY_FLOOR, 0) * (1 - (1 - flatness) * (1 - misstress))


def _ceiling(delivery: Delivery) -> float:
    """With no text, what may be another language gets no high score."""
    if delivery.has_targets:
        return 10.0
    limits = FOREIGN_BELOW, _ENGLISH_FROM
    return float(np.interp(delivery.likeness.english, limits, (_DOUBTFUL_CEILING, 10)))
