"""How likely a sound is to be wrong, given the speaker's other tokens.

One doubtful /z/ proves little, and seven of nine is a habit. So each error's usual rate is scaled
by how often the speaker errs at all, and then drawn towards the speaker's own rate of that error.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from praat_capt.inference.hypotheses import HYPOTHESES
from praat_capt.languages.english.confusions import is_common
from praat_capt.languages.norms import Evidence
from praat_capt.tasks.consonants import Consonant
from praat_capt.tasks.vowels import Vowel

Sound = Vowel | Consonant
_Place = tuple[str, bool]
"""A target, and whether it ends its word."""


@dataclass(frozen=True)
class _Weights:
    common: float
    rare: float
    """The usual rates of a well-known error, and of any other."""
    length: float
    """A short sound is misheard more often."""
    power: float
    """Under 1, as a model is surer than it should be on speech unlike its training."""
    doubt: float
    score: float
    misheard: float
    """How often a native's sound is clearly heard as some other: the bound on one token's say."""
    near: float
    """The same, for a sound that some native accent lies near."""


# Chosen on the validation speakers.
_VOWEL = _Weights(
    common=0.045, rare=0.002, length=1.0, power=0.7, doubt=0.47, score=1.4, misheard=0.01, near=0.3
)
_CONSONANT = _Weights(
    common=0.045, rare=0.003, length=1.4, power=0.57, doubt=0.6, score=0.9, misheard=0.011, near=0.3
)
_CLEAR_VOWEL, _CLARITY_STEP = 0.73, 0.08
_SURE_STOP_ODDS, _SURE_STRESS_ODDS = 15, 40
_SHORTEST_S, _USUAL_S, _LONGEST_S = 0.03, 0.1, 0.2
_OTHER_ACCENT_RATE = 0.3
_BEST_SCORE = 2.0
_USUAL_SHARE = 0.029
"""Of sounds that seem wrong, for a learner whose errors have their usual rates."""
_ASSUMED_ACCENT, _SLIGHTEST_ACCENT, _STRONGEST_ACCENT = 0.17, 0.3, 4.0
_SPEAKER_TOKENS, _HABIT_TOKENS = 80, 3
"""What is assumed of a speaker, and of one of their sounds, counts as this many tokens."""


@dataclass(frozen=True)
class Habits:
    accent: float = 1.0
    """How many times the usual share of the speaker's sounds seem wrong."""
    tokens: Mapping[_Place, int] = field(default_factory=dict)
    errors: Mapping[tuple[_Place, str], float] = field(default_factory=dict)
    """The expected number of tokens in which each wrong sound was said."""

    def probability(self, sound: Sound, score: float | None = None) -> float:
        """That a sound is wrong. A low phone score adds to it. The user's own label is believed."""
        evidence, heard = sound.evidence, sound.heard or ""
        if evidence is None or not is_suspect(sound):
            return 0.0
        if sound.edited or sound.checked:
            return 1.0
        place = _place(evidence)
        weights = _VOWEL if isinstance(sound, Vowel) else _CONSONANT
        usual = self.accent * (weights.common if is_common(evidence.norm, heard) else weights.rare)
        if heard in evidence.norm.elsewhere and evidence.norm.marks_accent:
            usual = _OTHER_ACCENT_RATE
        own = self._probability(sound, evidence, usual)
        others = max(self.errors.get((place, heard), 0) - own, 0)
        count = max(self.tokens.get(place, 0) - 1, 0)
        rate = (others + _HABIT_TOKENS * usual) / (count + _HABIT_TOKENS)
        lost = 0 if score is None else _BEST_SCORE - score
        return self._probability(sound, evidence, rate, lost)

    def probability_of_added(self, clarity: float) -> float:
        odds = self.accent * math.exp((clarity - _CLEAR_VOWEL) / _CLARITY_STEP)
        return odds / (1 + odds)

    def probability_of_aspiration(self, confidence: float) -> float:
        return self._despite_natives(confidence, _SURE_STOP_ODDS)

    def probability_of_stress(self, confidence: float) -> float:
        return self._despite_natives(confidence, _SURE_STRESS_ODDS)

    def _despite_natives(self, confidence: float, odds: float) -> float:
        """They too leave a stop unaspirated now and then, or seem to stress another syllable."""
        wrong = self.accent * confidence
        return wrong / (wrong + odds * (1 - confidence))

    def _probability(self, sound: Sound, evidence: Evidence, rate: float, lost: float = 0) -> float:
        weights = _VOWEL if isinstance(sound, Vowel) else _CONSONANT
        length = min(max(sound.end - sound.start, _SHORTEST_S), _LONGEST_S) / _USUAL_S
        ratio, misheard = evidence.ratio**weights.power * length**weights.length, weights.misheard
        # In a word list, a learner's well-known vowel is meant and clear, as "head" for "had".
        norm, heard = evidence.norm, sound.heard or ""
        if heard in norm.near and not (
            weights is _VOWEL and norm.is_alone and is_common(norm, heard)
        ):
            misheard = weights.near / self.accent
        odds = (
            rate
            * ratio
            / (1 - rate + misheard * ratio)
            * math.exp(weights.doubt * evidence.doubt + weights.score * lost)
        )
        return odds / (1 + odds)


def is_suspect(sound: Sound) -> bool:
    """Whether what was heard is a sound, and not a user's class, that no native would say here."""
    is_heard = sound.edited or (sound.heard == sound.predicted and not sound.overlap)
    is_heard = is_heard and sound.heard in HYPOTHESES
    return bool(sound.evidence and is_heard and sound.heard not in sound.evidence.norm.right)


def habits_of(sounds: Iterable[Sound]) -> Habits:
    """From all of one speaker's vowels and consonants."""
    judged = [(sound, sound.evidence) for sound in sounds if sound.evidence and not sound.overlap]
    suspects = [(sound, evidence) for sound, evidence in judged if is_suspect(sound)]
    # A native accent's near misses must not make its speaker seem foreign.
    plain = sum(Habits().probability(s) for s, e in suspects if s.heard not in e.norm.near)
    accent = plain / _USUAL_SHARE + _SPEAKER_TOKENS * _ASSUMED_ACCENT
    accent /= len(judged) + _SPEAKER_TOKENS
    unpooled = Habits(min(max(accent, _SLIGHTEST_ACCENT), _STRONGEST_ACCENT))
    errors: dict[tuple[_Place, str], float] = {}
    for sound, evidence in suspects:
        key = _place(evidence), sound.heard or ""
        errors[key] = errors.get(key, 0) + unpooled.probability(sound)
    return Habits(unpooled.accent, Counter(_place(evidence) for _, evidence in judged), errors)


def _place(evidence: Evidence) -> _Place:
    norm = evidence.norm
    return norm.target, norm.is_final and not norm.lexical_set
