"""Sounds that no native would say where they were heard, and the odds that they were truly said."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from praat_capt.inference.hypotheses import HYPOTHESES
from praat_capt.inference.models import load_model
from praat_capt.languages.english.confusions import is_common
from praat_capt.languages.norms import Evidence
from praat_capt.phones import ASPIRATED, PREVOICED, UNASPIRATED
from praat_capt.phones.english import NOTHING, VOWELS
from praat_capt.tasks.aspiration import Stop
from praat_capt.tasks.consonants import Consonant
from praat_capt.tasks.vowels import Vowel

Sound = Vowel | Consonant

FEATURES = "encoder-suspects"
ADDITION = "added vowel"

_MOST_RATIO = 1e5
_SURE_VOT = 0.65
_S_CLUSTER = re.compile(r"\W*s(?:p|t(?!r)|[ckq])", re.IGNORECASE)
"""As in "spin", where no native aspirates. "Distaste" and "street" are less clear."""


@dataclass(frozen=True, slots=True)
class Suspect:
    """A sound that was heard as another, or a vowel that was heard beside it."""

    sound: Sound
    heard: str
    start: float
    end: float
    evidence: Evidence
    outcome: str
    """What was heard, or ADDITION: any added vowel is the same habit."""

    @property
    def is_certain(self) -> bool:
        """The user's own label is believed."""
        return self.outcome != ADDITION and (self.sound.edited or self.sound.checked)

    @property
    def is_common(self) -> bool:
        return self.outcome == ADDITION or is_common(self.evidence.norm, self.heard)

    @property
    def is_near(self) -> bool:
        return self.heard in self.evidence.norm.near


def suspects_in(sounds: Iterable[Sound]) -> Iterator[Suspect]:
    """A user's class that is no phone is none, and nor is what another speaker talks over."""
    for sound in sounds:
        evidence, heard = sound.evidence, sound.heard or ""
        if not evidence or (sound.overlap and not sound.edited):
            continue
        is_heard = heard in HYPOTHESES and (sound.edited or heard == sound.predicted)
        if is_heard and heard not in evidence.norm.right:
            yield Suspect(sound, heard, sound.start, sound.end, evidence, heard)
        if isinstance(sound, Consonant) and (vowel := sound.added) and not sound.edited:
            yield Suspect(sound, vowel.label, vowel.start, vowel.end, vowel.evidence, ADDITION)


def misaspiration(stop: Stop) -> float:
    """How sure it is that the stop lacks the aspiration that English wants, or the reverse."""
    is_missing = stop.expected == ASPIRATED and stop.heard in (UNASPIRATED, PREVOICED)
    # Natives' /b d g/, and stops before /r/, have long noisy releases too.
    is_plain = stop.edited or (stop.target in ("P", "T", "K") and _S_CLUSTER.match(stop.word))
    is_extra = is_plain and stop.expected == UNASPIRATED and stop.heard == ASPIRATED
    if not (is_missing or is_extra):
        return 0.0
    if stop.edited:
        return 1.0
    is_measured = (stop.vot_confidence or 0) >= _SURE_VOT and not stop.overlap
    return (stop.confidence or 0) * is_measured


def odds_of(suspects: Sequence[Suspect]) -> list[float]:
    """That each is an error, if a middling learner said it."""
    if not suspects:
        return []
    rows = np.array(list(map(signs, suspects)), np.float32)
    return load_model("feedback", "capt").run(features=rows)[0].tolist()


def signs(suspect: Suspect) -> tuple[float, ...]:
    """How clearly it was heard, and its kind. Which sounds they are made no difference."""
    evidence = suspect.evidence
    return (
        math.log(min(max(evidence.ratio, 1), _MOST_RATIO)),
        evidence.doubt,
        evidence.strict_doubt,
        math.log(min(max(suspect.end - suspect.start, 0.02), 0.25) / 0.1),
        suspect.is_common,
        suspect.is_near,
        suspect.outcome in VOWELS,
        suspect.outcome == NOTHING,
        suspect.outcome == ADDITION,
    )
