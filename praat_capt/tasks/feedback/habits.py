"""How likely a sound is to be wrong, given the speaker's other tokens.

One doubtful /z/ proves little, and seven of nine is a habit. So each error's usual rate is scaled
by the speaker's accent, and then drawn towards the speaker's own rate of that error.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from praat_capt.languages.english.confusions import is_final_devoicing, is_frequent, usual_rate
from praat_capt.phones.english import NOTHING, VOWELS
from praat_capt.tasks.aspiration import Stop
from praat_capt.tasks.feedback.accent import accent_of
from praat_capt.tasks.feedback.suspects import (
    ADDITION,
    Sound,
    Suspect,
    misaspiration,
    odds_of,
    suspects_in,
)
from praat_capt.tasks.proficiency import Utterance

_Place = tuple[str, bool]
"""A target, and whether it ends its word."""

# Chosen on the validation speakers.
_HABIT_TOKENS = 27
"""What is assumed of one of a speaker's sounds counts as this many tokens."""
_VOWEL_ACCENT_IN_A_LIST, _CONSONANT_ACCENT_IN_A_LIST = 0.4, 0.1
"""At least: a few words say little of their speaker."""
_NEAR_POWER = 0.6
"""A sound that lies near a native's counts for still less in a slight accent."""
_PLAIN_POWER, _USUAL_DOUBT = 0.14, 1.5
"""And one counts for more if even the aligner's posteriors, which forgive an accent, doubt it."""
_OTHER_ACCENT_WEIGHT = 6.0
_VOWEL_WEIGHT, _RARE_WEIGHT, _FREQUENT_WEIGHT, _DEVOICING_WEIGHT = 0.85, 0.2, 2.7, 11.0
_OMISSION_WEIGHT, _FINAL_ADDITION_WEIGHT, _ADDITION_WEIGHT = 4.0, 4.4, 140.0
"""How much more often than in the miswritten texts that the feedback model learned from."""
_SQUEEZED_S, _SQUEEZED_WEIGHT = 0.035, 0.2
"""What is heard in so short a place is often only its neighbour."""
_SCORE_WEIGHTS, _BEST_SCORE = (1.2, 0.7), 2.0
"""Of the points that a phone lost, and of their square."""
_SURE_STOP_ODDS, _SURE_STRESS_ODDS = 18, 40


@dataclass(frozen=True)
class Habits:
    accent: float = 1.0
    """1 for a middling learner."""
    tokens: Mapping[_Place, int] = field(default_factory=dict)
    errors: Mapping[tuple[_Place, str], float] = field(default_factory=dict)
    """The expected number of tokens in which each wrong sound was said."""

    def probability(self, suspect: Suspect, odds: float, score: float | None = None) -> float:
        """That it is an error, from its odds for a middling learner. A low phone score adds."""
        if suspect.is_certain:
            return 1.0
        place, weight = _place(suspect.sound), self._weight(suspect)
        usual = weight * usual_rate(suspect.is_common)
        others = self.errors.get((place, suspect.outcome), 0) - _from_odds(odds * weight)
        count = max(self.tokens.get(place, 0) - 1, 0)
        rate = (max(others, 0) + _HABIT_TOKENS * usual) / (count + _HABIT_TOKENS)
        lost = 0 if score is None else _BEST_SCORE - score
        low = math.exp(_SCORE_WEIGHTS[0] * lost + _SCORE_WEIGHTS[1] * lost**2)
        return _from_odds(odds * weight * rate / usual * low)

    def probability_of_aspiration(self, confidence: float) -> float:
        return self._despite_natives(confidence, _SURE_STOP_ODDS)

    def probability_of_stress(self, confidence: float) -> float:
        return self._despite_natives(confidence, _SURE_STRESS_ODDS)

    def _despite_natives(self, confidence: float, odds: float) -> float:
        """They too leave a stop unaspirated now and then, or seem to stress another syllable."""
        wrong = self.accent * confidence
        return wrong / (wrong + odds * (1 - confidence))

    def _weight(self, suspect: Suspect) -> float:
        """How many times likelier this error is for this speaker than for a middling learner."""
        norm = suspect.evidence.norm
        if suspect.heard in norm.elsewhere and norm.marks_accent:
            return _OTHER_ACCENT_WEIGHT
        power = _NEAR_POWER * suspect.is_near
        power += _PLAIN_POWER * (_USUAL_DOUBT - suspect.evidence.doubt)
        accent = self.accent * min(self.accent, 1) ** power
        return max(accent, _least_accent(suspect)) * _of_kind(suspect)


def habits_of(
    sounds: Iterable[Sound], stops: Iterable[Stop] = (), utterances: Iterable[Utterance] = ()
) -> Habits:
    """From all of one speaker's records."""
    judged = [sound for sound in sounds if sound.evidence and not sound.overlap]
    suspects = list(suspects_in(judged))
    weighed = list(zip(suspects, odds_of(suspects), strict=True))
    # Neither a native accent's near misses nor a poor microphone's odd sounds are foreign.
    well_known = ((x, odds) for x, odds in weighed if x.is_common and not x.is_near)
    wrong_sounds = sum(1 if x.is_certain else _from_odds(odds) for x, odds in well_known)
    wrong_stops = sum(map(misaspiration, stops))
    unpooled = Habits(accent_of(len(judged), wrong_sounds, wrong_stops, utterances))
    errors: dict[tuple[_Place, str], float] = {}
    for suspect, odds in weighed:
        key = _place(suspect.sound), suspect.outcome
        errors[key] = errors.get(key, 0) + unpooled.probability(suspect, odds)
    return Habits(unpooled.accent, Counter(map(_place, judged)), errors)


def _least_accent(suspect: Suspect) -> float:
    """In a word list a sound is meant and clear, as "head" for "had". Only the end may fade."""
    norm = suspect.evidence.norm
    if not norm.is_alone:
        return 0.0
    if suspect.outcome in VOWELS:
        return _VOWEL_ACCENT_IN_A_LIST * (suspect.is_common or not suspect.is_near)
    is_plain = suspect.is_common and not (suspect.is_near or norm.is_final)
    return _CONSONANT_ACCENT_IN_A_LIST * is_plain


def _of_kind(suspect: Suspect) -> float:
    norm, heard = suspect.evidence.norm, suspect.heard
    if suspect.outcome == ADDITION:
        return _FINAL_ADDITION_WEIGHT if _place(suspect.sound)[1] else _ADDITION_WEIGHT
    if is_final_devoicing(norm, heard):
        return _DEVOICING_WEIGHT
    weight = _VOWEL_WEIGHT if heard in VOWELS else _OMISSION_WEIGHT if heard == NOTHING else 1
    if is_frequent(norm, heard):
        return weight * _FREQUENT_WEIGHT
    if suspect.is_common:
        return weight
    is_squeezed = heard != NOTHING and suspect.end - suspect.start < _SQUEEZED_S
    return weight * _RARE_WEIGHT * (_SQUEEZED_WEIGHT if is_squeezed else 1)


def _from_odds(odds: float) -> float:
    return odds / (1 + odds)


def _place(sound: Sound) -> _Place:
    assert sound.evidence
    norm = sound.evidence.norm
    return norm.target, norm.is_final and not norm.lexical_set
