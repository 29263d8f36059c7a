"""A TextGrid as immutable data, holding exactly the times and labels that Praat holds."""

import bisect
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from praat_capt.errors import Problem
from praat_capt.intervals import TOLERANCE_S, Interval, inside


@dataclass(frozen=True)
class Tier:
    """Empty intervals are kept. A point tier holds its points as intervals without duration."""

    name: str
    start: float
    end: float
    intervals: tuple[Interval, ...]
    is_points: bool = False

    @property
    def labelled(self) -> tuple[Interval, ...]:
        return tuple(interval for interval in self.intervals if interval.label.strip())

    def label_of(self, token: Interval) -> str:
        """The label at the token's middle or, of points, that of the nearest one in the token."""
        if self.is_points:
            points = inside(self.intervals, token)
            nearest = min(points, key=lambda point: abs(point.start - token.middle), default=None)
            return nearest.label.strip() if nearest else ""
        n = bisect.bisect(self.intervals, token.middle, key=lambda item: item.start) - 1
        found = self.intervals[n] if n >= 0 else None
        return found.label.strip() if found and token.middle <= found.end else ""


@dataclass(frozen=True)
class Grid:
    """Tier names may be empty or repeated, so tiers are addressed by their index."""

    start: float
    end: float
    tiers: tuple[Tier, ...] = ()
    name: str = field(default="The TextGrid", compare=False)
    """What messages call it."""
    dropped: tuple[Problem, ...] = field(default=(), compare=False)
    """A note for each interval without duration that it was read with."""

    def new_tier(self, name: str, intervals: Iterable[Interval]) -> Tier:
        """A tier that Praat can edit: sorted, within the grid, and without gaps or overlaps.

        An interval gives way to the one before it, and is left out if nothing of it remains.
        """
        placed: list[Interval] = []
        edge = self.start
        for interval in sorted(intervals, key=lambda item: (item.start, item.end)):
            start = interval.start if interval.start > edge + TOLERANCE_S else edge
            end = interval.end if interval.end < self.end - TOLERANCE_S else self.end
            if end - start > TOLERANCE_S:
                placed.append(Interval(float(start), float(end), interval.label))
                edge = end
        return Tier(name, self.start, self.end, with_gaps_filled(placed, self.start, self.end))

    def appended(self, *tiers: Tier) -> "Grid":
        return replace(self, tiers=self.tiers + tiers)

    def replaced(self, index: int, tier: Tier) -> "Grid":
        return replace(self, tiers=(*self.tiers[:index], tier, *self.tiers[index + 1 :]))

    def without(self, *indices: int) -> "Grid":
        return replace(self, tiers=tuple(t for n, t in enumerate(self.tiers) if n not in indices))

    def covering(self, start: float, end: float) -> "Grid":
        """The grid with room for new tiers over this stretch too. Its tiers keep their times."""
        return replace(self, start=min(self.start, start), end=max(self.end, end))


def with_gaps_filled(
    intervals: Iterable[Interval], start: float, end: float
) -> tuple[Interval, ...]:
    filled = []
    edge = start
    for interval in intervals:
        if interval.start > edge:
            filled.append(Interval(edge, interval.start))
        filled.append(interval)
        edge = interval.end
    return (*filled, Interval(edge, end)) if edge < end else tuple(filled)
