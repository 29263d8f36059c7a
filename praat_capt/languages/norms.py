"""What natives may say for a phone of a text, and how a sound that was heard compares with it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Norm:
    target: str
    """The sound to aim at."""
    right: frozenset[str]
    near: frozenset[str] = frozenset()
    """Errors, but what some natives' sound is often taken for."""
    elsewhere: frozenset[str] = frozenset()
    """Errors only because they are right in another accent than the target."""
    lexical_set: str = ""
    is_final: bool = False
    is_alone: bool = False
    """Its word has a pause on each side, as in a word list."""
    marks_accent: bool = False
    """It is where the target accents differ, so a native of the other errs every time."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """What feedback needs to judge a vowel or a consonant."""

    norm: Norm
    doubt: float = 0.0
    """How far even the aligner's posteriors, which forgive an accent, are from any right sound."""
    strict_doubt: float = 0.0
    """The same, by the strict posteriors."""
    ratio: float = 0.0
    """How many times better the sound that was heard fits than any right one."""

    def given(self, likelihoods: Mapping[str, float], heard: str) -> "Evidence":
        """A model that knows none of the right sounds is no evidence against them."""
        right = [likelihoods[label] for label in self.norm.right if label in likelihoods]
        return replace(self, ratio=likelihoods[heard] / (sum(right) + 1e-9) if right else 0.0)
