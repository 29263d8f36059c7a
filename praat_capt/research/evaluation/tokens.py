"""One shape for a labelled vowel, stop or utterance, whether it trains a model or tests one."""

import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from praat_capt.files import composed
from praat_capt.intervals import Interval
from praat_capt.tasks.aspiration.records import MarkedLandmark

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Token:
    file: str
    speaker: str
    span: Interval
    phone: str = ""
    """Its target, or nothing for an utterance."""
    label: str = ""
    """The right answer."""
    examples: Sequence[np.ndarray] = ()
    """What a model reads: one array, an utterance's segments, or none if it was skipped."""
    measures: Mapping[str, float | None] = field(default_factory=dict)
    """What a phonetician would plot or rank it by. An utterance has its speaker's fluency."""
    rating: float | None = None
    """The number behind a level: a human rating, a test score or a measure."""
    predicted: str | None = None
    score: float | None = None
    """A proficiency model's answer as a number: its total, or else its level."""
    gives_total: bool = False
    corrected: bool = False
    """Its label is from a `capt-` tier."""
    landmarks: Mapping[str, MarkedLandmark] = field(default_factory=dict)
    """Where the user put a stop's burst and voicing."""

    def answered(self, predicted: str | None) -> "Token":
        """With a classifier's answer, and without the features that it no longer needs."""
        score = float(predicted) if predicted and predicted.isdecimal() else None
        return replace(self, examples=(), predicted=predicted, score=score)


def with_labels(tokens: Sequence[Token], marks: Sequence[Interval]) -> list[Token]:
    """Each token takes the mark that it shares most time with: at least half of either's."""

    def label(span: Interval) -> str:
        first = bisect.bisect(marks, span.start, key=lambda mark: mark.end)
        near = marks[first : bisect.bisect(marks, span.end, key=lambda mark: mark.start)]
        best = max(filter(span.mostly_overlaps, near), key=span.shared_s, default=None)
        return composed(best.label.strip()) if best else ""

    return [replace(token, label=label(token.span), corrected=False) for token in tokens]


def grouped(items: Iterable[T], key: Callable[[T], str]) -> dict[str, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
