"""How likely a sound is to be wrong, given the speaker's other tokens.

One doubtful /z/ proves little, and seven of nine is a habit. So each error's usual rate is scaled
by how often the speaker errs at all, and then drawn towards the speaker's own rate of that error.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from praat_capt.languages.english.confusions import is_final_devoicing, is_frequent, usual_rate
from praat_capt.phones.english import NOTHING, VOWELS
from praat_capt.tasks.feedback.suspects import ADDITION, Sound, Suspect, odds_of, suspects_in

_Place = tuple[str, bool]
"""A target, and whether it ends its word."""

# Chosen on the validation speakers.
_USUAL_SHARE = 0.077
"""Of a middling learner's sounds that seem wrong."""
_ASSUMED_SHARE = 0.019
_SPEAKER_TOKENS, _HABIT_TOKENS = 50, 10
"""What is assumed of a speaker, and of one of their sounds, counts as this many tokens."""
_STEEPNESS = 4.0
"""Some of what seems wrong is only misheard, so true errors grow faster than their share."""
_SLIGHTEST_ACCENT, _STRONGEST_ACCENT = 0.08, 2.2
_ACCENT_IN_A_LIST = 0.5
"""At least: a few words say little of their speaker."""
_NEAR_POWER = 0.4
"""A sound that lies near a native's counts for still less in a slight accent."""
_OTHER_ACCENT_WEIGHT = 6.0
_VOWEL_WEIGHT, _RARE_WEIGHT, _FREQUENT_WEIGHT, _DEVOICING_WEIGHT = 0.7, 0.7, 2.0, 8.0
_OMISSION_WEIGHT, _FINAL_ADDITION_WEIGHT, _ADDITION_WEIGHT = 2.7, 10.0, 30.0
"""How much more often than in the miswritten texts that the feedback model learned from."""
_SQUEEZED_S, _SQUEEZED_WEIGHT = 0.035, 0.2
"""What is heard in so short a place is often only its neighbour."""
_SCORE_WEIGHTS, _BEST_SCORE = (1.5, 1.0), 2.0
"""Of the points that a phone lost, and of their square."""
_SURE_STOP_ODDS, _SURE_STRESS_ODDS = 18, 40


@dataclass(frozen=True)
class Habits:
    accent: float = 1.0
    """How many times a middling learner's share of the speaker's sounds are wrong."""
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
        # In a word list, a learner's well-known vowel is meant and clear, as "head" for "had".
        if suspect.outcome in VOWELS and norm.is_alone and suspect.is_common:
            return max(self.accent, _ACCENT_IN_A_LIST) * _of_kind(suspect)
        nearness = min(self.accent, 1) ** _NEAR_POWER if suspect.is_near else 1
        return self.accent * _of_kind(suspect) * nearness


def habits_of(sounds: Iterable[Sound]) -> Habits:
    """From all of one speaker's vowels and consonants."""
    judged = [sound for sound in sounds if sound.evidence and not sound.overlap]
    suspects = list(suspects_in(judged))
    weighed = list(zip(suspects, odds_of(suspects), strict=True))
    # A native accent's near misses must not make its speaker seem foreign.
    plain = sum(1 if x.is_certain else _from_odds(odds) for x, odds in weighed if not x.is_near)
    share = (plain + _SPEAKER_TOKENS * _ASSUMED_SHARE) / (len(judged) + _SPEAKER_TOKENS)
    accent = (share / _USUAL_SHARE) ** _STEEPNESS
    unpooled = Habits(min(max(accent, _SLIGHTEST_ACCENT), _STRONGEST_ACCENT))
    errors: dict[tuple[_Place, str], float] = {}
    for suspect, odds in weighed:
        key = _place(suspect.sound), suspect.outcome
        errors[key] = errors.get(key, 0) + unpooled.probability(suspect, odds)
    return Habits(unpooled.accent, Counter(map(_place, judged)), errors)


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
