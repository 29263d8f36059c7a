"""How foreign a speaker sounds, and so how readily a sound that seems wrong is an error."""

import math
from collections.abc import Iterable

from praat_capt.tasks.proficiency import Utterance

# Chosen on the validation speakers.
_SLIGHTEST, _STRONGEST = 0.01, 6.0
_NATIVE_LOG_ODDS = -5.0
_SOUND_WEIGHT, _STOP_WEIGHT, _NATIVENESS_WEIGHT = 36.0, 105.0, 1.25
_LOW_FOR_A_NATIVE, _ASSUMED_NATIVENESS = 8.0, 7.0
_DOUBT = 13
"""Sounds that count as a native's, so that a few words prove little."""


def accent_of(
    sounds: int, wrong_sounds: float, wrong_stops: float, utterances: Iterable[Utterance]
) -> float:
    """How many times likelier than a middling learner's the speaker's errors are.

    Of their sounds, so many seem to be well-known errors, and so many to be wrongly aspirated.
    """
    signs = _SOUND_WEIGHT * wrong_sounds + _STOP_WEIGHT * wrong_stops
    signs += _NATIVENESS_WEIGHT * (_LOW_FOR_A_NATIVE - _nativeness(utterances)) * sounds
    foreignness = 1 / (1 + math.exp(-_NATIVE_LOG_ODDS - signs / (sounds + _DOUBT)))
    return _SLIGHTEST * (_STRONGEST / _SLIGHTEST) ** foreignness


def _nativeness(utterances: Iterable[Utterance]) -> float:
    rated = [(x.nativeness, x.end - x.start) for x in utterances if x.nativeness is not None]
    seconds = sum(length for _, length in rated)
    return sum(x * length for x, length in rated) / seconds if seconds else _ASSUMED_NATIVENESS
