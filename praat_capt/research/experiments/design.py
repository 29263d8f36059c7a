"""What the three experiments share: their stimuli, and their listeners' answers."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from praat_capt.files import hash_of
from praat_capt.intervals import Interval, touching
from praat_capt.pipeline import Take
from praat_capt.research.evaluation.tables import Cell, StudyTable
from praat_capt.research.evaluation.tokens import grouped

TEST, FILLER, PRACTICE = "test", "filler", "practice"

Answer = Mapping[str, str]
"""A stimulus's row of the key, with the `listener` and their `response`."""
Scoring = tuple[list[StudyTable], list[str]]
"""The tables, and what the researcher should know about them."""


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
        spans = [(take.file, take.speaker.name, round(span.start, 3)) for take, span in self.parts]
        return "s" + hash_of(repr((spans, self.text, self.choices)).encode())[:10]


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
    return grouped(takes, lambda take: take.speaker.name)


def is_overlapped(take: Take, span: Interval) -> bool:
    return bool(touching(take.transcription.other_speech, span))


def by_column(answers: Sequence[Answer], column: str) -> dict[str, list[Answer]]:
    return grouped(answers, lambda answer: answer[column])


def every_answer(answers: Sequence[Answer], *columns: str) -> StudyTable:
    columns = ("listener", "stimulus", *columns)
    return StudyTable(
        "answers", "Every answer", columns, [[a[c] for c in columns] for a in answers]
    )


def speaker_scores(
    answers: Sequence[Answer], title: str, column: str, score: Callable[[list[Answer]], Cell]
) -> StudyTable:
    """The table that `train --labels` takes."""
    rows = [(name, score(own)) for name, own in sorted(by_column(answers, "speaker").items())]
    return StudyTable("speakers", title, ["speaker", column], rows)
