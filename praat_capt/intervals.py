"""Labelled stretches of time, in seconds on the recording's own axis."""

import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

TOLERANCE_S = 1e-6
"""Two times this close are the same time."""


class _HasTimes(Protocol):
    @property
    def start(self) -> float: ...
    @property
    def end(self) -> float: ...


_Timed = TypeVar("_Timed", bound=_HasTimes)


@dataclass(frozen=True, slots=True)
class Interval:
    start: float
    end: float
    label: str = ""

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    def shared_s(self, other: "Interval") -> float:
        """The seconds that lie in both intervals."""
        return max(0.0, min(self.end, other.end) - max(self.start, other.start))

    def mostly_overlaps(self, other: "Interval") -> bool:
        """Whether at least half of the shorter one lies in both."""
        return 2 * self.shared_s(other) >= min(self.duration, other.duration)


_Span = TypeVar("_Span", bound=Interval)


def runs(intervals: Iterable[Interval], silence_s: float) -> list[Interval]:
    """The stretches that the intervals cover, parted only by silences of at least this length."""
    edges: list[list[float]] = []
    for interval in sorted(intervals, key=lambda interval: interval.start):
        if edges and interval.start - edges[-1][1] < silence_s - TOLERANCE_S:
            edges[-1][1] = max(edges[-1][1], interval.end)
        else:
            edges.append([interval.start, interval.end])
    return [Interval(start, end) for start, end in edges]


def inside(items: Sequence[_Timed], span: Interval) -> Sequence[_Timed]:
    """Those whose middle lies in the span, of items in time order."""
    return items[places_inside(items, span)]


def places_inside(items: Sequence[_HasTimes], span: Interval) -> slice:
    first = bisect.bisect(items, span.start, key=_middle)
    return slice(first, bisect.bisect(items, span.end, first, key=_middle))


def _middle(item: _HasTimes) -> float:
    return (item.start + item.end) / 2


def containing(spans: Sequence[Interval], phones: Iterable[Interval]) -> list[int | None]:
    """For each phone, the index of the span that holds its middle."""
    starts = [span.start for span in spans]
    found = ((bisect.bisect(starts, phone.middle) - 1, phone) for phone in phones)
    return [n if n >= 0 and phone.middle <= spans[n].end else None for n, phone in found]


def paired(candidates: Iterable[tuple[float, int, int]]) -> dict[int, int]:
    """One-to-one pairs out of (fit, left, right), the best fit first."""
    pairs: dict[int, int] = {}
    taken = set()
    for _, left, right in sorted(candidates, key=lambda candidate: -candidate[0]):
        if left not in pairs and right not in taken:
            pairs[left] = right
            taken.add(right)
    return pairs


def touching(spans: Sequence[Interval], span: Interval) -> range:
    """The indices of those of a tier's intervals that overlap another."""
    first = bisect.bisect(spans, span.start + TOLERANCE_S, key=lambda item: item.end)
    return range(first, bisect.bisect(spans, span.end - TOLERANCE_S, key=lambda item: item.start))


def giving_way(span: _Span, marks: Sequence[Interval]) -> _Span | None:
    """The longest part of an interval that no mark covers."""
    covering = [marks[n] for n in touching(marks, span)]
    if not covering:
        return span
    starts = [span.start, *(mark.end for mark in covering)]
    ends = [*(mark.start for mark in covering), span.end]
    start, end = max(zip(starts, ends, strict=True), key=lambda part: part[1] - part[0])
    return replace(span, start=start, end=end) if end - start > TOLERANCE_S else None


def in_order(spans: Iterable[_Span]) -> list[_Span]:
    return sorted(spans, key=lambda span: (span.start, span.end))
