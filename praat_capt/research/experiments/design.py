"""What an experiment is made from, and what it consists of."""

import bisect
import hashlib
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from praat_capt.intervals import Interval
from praat_capt.recording import Recording
from praat_capt.research.evaluation.tokens import grouped
from praat_capt.transcription import Transcription

TEST, FILLER, PRACTICE = "test", "filler", "practice"


@dataclass(frozen=True)
class LabelledVowel(Interval):
    target: str = ""
    true: str = ""
    """What was really said, by the `capt-vowel` tier."""
    corrected: bool = False
    """The tier differs from the first model."""
    predictions: Mapping[str, str] = field(default_factory=dict)
    """By the model's name."""


@dataclass(frozen=True)
class Take:
    """One speaker in one recording."""

    file: str
    speaker: str
    group: str
    recording: Recording
    transcription: Transcription
    utterances: Sequence[Interval]
    vowels: Sequence[LabelledVowel] = ()

    @property
    def words(self) -> Sequence[Interval]:
        return self.transcription.words

    def is_overlapped(self, span: Interval) -> bool:
        others = self.transcription.other_speech
        first = bisect.bisect(others, span.start, key=lambda other: other.end)
        return first < len(others) and span.shared_s(others[first]) > 0


@dataclass(frozen=True)
class Stimulus:
    """Stretches of one speaker, played one after the other."""

    parts: Sequence[tuple[Take, Interval]]
    role: str = TEST
    choices: tuple[str, ...] = ()
    """The words on the buttons."""
    details: Mapping[str, str] = field(default_factory=dict)
    """Further columns of stimuli.csv."""

    @property
    def take(self) -> Take:
        return self.parts[0][0]

    @property
    def text(self) -> str:
        return " ".join(span.label for _, span in self.parts).strip()

    @property
    def name(self) -> str:
        """It tells the listener nothing, and fits the answers to no other stimulus or buttons."""
        spans = [(take.file, take.speaker, round(span.start, 3)) for take, span in self.parts]
        return (
            "s" + hashlib.sha256(repr((spans, self.text, self.choices)).encode()).hexdigest()[:10]
        )


@dataclass(frozen=True)
class Screen:
    """What a listener who answers with buttons sees."""

    instruction: str
    question: str
    buttons: int
    replays: int
    break_after: int
    blank_while_playing: bool


@dataclass(frozen=True)
class Design:
    kind: str
    orders: Sequence[Sequence[Stimulus]]
    """Each listener's stimuli."""
    screen: Screen | None = None
    """None where the listeners type."""
    notes: Sequence[str] = ()


def shuffled_orders(
    stimuli: Sequence[Stimulus], listeners: int, rng: random.Random
) -> list[list[Stimulus]]:
    return [rng.sample(stimuli, len(stimuli)) for _ in range(listeners)]


def by_speaker(takes: Sequence[Take]) -> dict[str, list[Take]]:
    return grouped(takes, lambda take: take.speaker)
