"""A figure as a few kinds of shape, in points from its top left corner, and their layout."""

import itertools
import math
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""
TableRow = Mapping[str, Any]

INK, GREY, FAINT = "#000000", "#666666", "#e2e2e2"

_TICK_STEPS = (1, 2, 5, 10)
_CELL = 2


@dataclass(frozen=True, slots=True)
class Shape:
    """A line joins its points, a box fills between two, and a dot or a text has one."""

    kind: Literal["line", "dashes", "box", "dot", "text"]
    points: Sequence[Point]
    colour: str = INK
    size: float = 0.7
    """A line's width, a dot's radius or a text's font size."""
    text: str = ""
    anchor: Literal["left", "centre", "right"] = "centre"
    is_upright: bool = False
    """The text reads from the bottom up."""


@dataclass(frozen=True)
class Style:
    """No two are told apart by their colour alone, which print may lose."""

    colour: str
    corners: int
    """Of its mark. 0 is a dot."""
    is_filled: bool
    line: Literal["line", "dashes"]

    @classmethod
    def number(cls, n: int) -> "Style":
        colours = ("#00305c", "#d55e00", "#008060", "#b06898", "#000000", "#3d8fc4", "#8a6d00")
        corners, is_filled = ((0, True), (4, True), (3, False), (0, False), (4, False))[n % 5]
        return cls(colours[n % len(colours)], corners, is_filled, "dashes" if n % 2 else "line")

    def mark(self, at: Point, radius: float) -> Shape:
        x, y = at
        if self.is_filled and self.corners:
            half = 0.9 * radius
            return Shape("box", [(x - half, y - half), (x + half, y + half)], self.colour)
        if self.is_filled:
            return Shape("dot", [at], self.colour, radius)
        corners, reach = self.corners or 10, radius * (1.25 if self.corners else 1)
        turns = (2 * math.pi * n / corners for n in range(corners + 1))
        outline = [(x + reach * math.sin(turn), y - reach * math.cos(turn)) for turn in turns]
        return Shape("line", outline, self.colour, max(radius / 3, 0.5))


@dataclass(frozen=True)
class Axis:
    """From values to places. `low` lies at `start`, which may be the larger place."""

    low: float
    high: float
    start: float
    end: float
    is_log: bool = False

    def place(self, value: float) -> float:
        return self.places([value])[0]

    def places(self, values: Sequence[float]) -> list[float]:
        scale = math.log if self.is_log else float
        low, high, length = scale(self.low), scale(self.high), self.end - self.start
        return [self.start + (scale(value) - low) / (high - low) * length for value in values]

    def ticks(self, room: float) -> list[float]:
        """Round values whose places are at least `room` apart."""
        if self.is_log:
            round_hz = (1000, 500, 2000, 3000, 300, 1500, 200, 400, 800, 600, 2500, 1200)
            kept: dict[float, float] = {}
            for hz, at in zip(round_hz, self.places(round_hz), strict=True):
                if self.low < hz < self.high and all(abs(at - k) >= room for k in kept.values()):
                    kept[hz] = at
            return sorted(kept)
        least = (self.high - self.low) * room / abs(self.end - self.start)
        unit = 10 ** math.floor(math.log10(least))
        step = next(unit * times for times in _TICK_STEPS if unit * times >= least)
        steps = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [round(n * step, 9) for n in steps]


@dataclass
class Figure:
    width: float
    height: float
    font: float = 9
    shapes: list[Shape] = field(default_factory=list)
    taken: list[Box] = field(default_factory=list)
    """Where texts and main marks are, which labels keep clear of."""
    inked: set[tuple[int, int]] = field(default_factory=set)
    """The cells that strong lines cross, which labels avoid where they can."""

    def add(self, *shapes: Shape) -> None:
        self.shapes += shapes

    def trace(self, line: Shape) -> None:
        """Add a line that labels should keep off."""
        self.add(line)
        for (x1, y1), (x2, y2) in itertools.pairwise(line.points):
            steps = math.ceil(math.hypot(x2 - x1, y2 - y1) / _CELL) + 1
            for share in (n / steps for n in range(steps + 1)):
                x, y = x1 + share * (x2 - x1), y1 + share * (y2 - y1)
                self.inked.add((int(x / _CELL), int(y / _CELL)))

    def write(self, text: str, at: Point, colour: str = INK, **how: Any) -> None:
        shape = Shape("text", [at], colour, self.font, " ".join(text.split()), **how)
        self.shapes.append(shape)
        self.taken.append(text_box(shape))

    def keep_clear(self, at: Point, radius: float) -> None:
        self.taken.append((at[0] - radius, at[1] - radius, at[0] + radius, at[1] + radius))

    def label(self, text: str, at: Point, within: Box, colour: str = INK) -> None:
        """Write in the nearest free place, with a line to the point if that is not beside it."""
        half = text_width(text, self.font) / 2, self.font * 0.6
        nearest = max(4, int(self.font / 2))  # clear of the mark, which grows with the font
        for avoids_lines, farthest in (True, 2 * self.font), (False, max(self.width, self.height)):
            for gap, (x, y) in _places_round(at, half, range(nearest, int(farthest), 3)):
                box = x - half[0], y - half[1], x + half[0], y + half[1]
                if _holds(within, box) and self._is_free(box, avoids_lines):
                    if gap > self.font / 2:
                        edge = min(max(at[0], box[0]), box[2]), min(max(at[1], box[1]), box[3])
                        self.trace(Shape("line", [at, edge], colour, 0.3))
                    return self.write(text, (x, y), colour)
        raise CrowdedError(text)

    def _is_free(self, box: Box, of_lines: bool) -> bool:
        left, top, right, bottom = (round(edge / _CELL) for edge in box)
        cells = itertools.product(range(left, right), range(top, bottom)) if of_lines else ()
        return self.inked.isdisjoint(cells) and not any(overlap(box, b) for b in self.taken)

    def frame(self, across: Axis, down: Axis | None, box: Box) -> None:
        """A plot's border, grid and numbers."""
        left, top, right, bottom = box
        for tick in across.ticks((3.2 if across.high > 100 else 2.6) * self.font):
            x = across.place(tick)
            self.add(Shape("line", [(x, top), (x, bottom)], FAINT, 0.5))
            self.write(f"{tick:g}".replace("-", "−"), (x, bottom + self.font), GREY)
        for tick in down.ticks(2 * self.font) if down else ():
            y = down.place(tick) if down else top
            self.add(Shape("line", [(left, y), (right, y)], FAINT, 0.5))
            self.write(f"{tick:g}".replace("-", "−"), (left - 3, y), GREY, anchor="right")
        corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
        self.add(Shape("line", corners, GREY))

    def legend(self, styles: Mapping[str, Style], top: float) -> float:
        """Rows of marks with their names. Gives the place below them."""
        x, y = self.font, top + 0.8 * self.font
        for name, style in styles.items():
            width = text_width(name, self.font) + 2.5 * self.font
            if x > self.font and x + width > self.width:
                x, y = self.font, y + 1.4 * self.font
            self.add(style.mark((x, y), self.font / 3))
            self.write(name, (x + 0.8 * self.font, y), anchor="left")
            x += width
        return y + 0.8 * self.font if styles else top


class CrowdedError(Exception):
    """A label has no free place."""


def text_width(text: str, size: float) -> float:
    """At least what the usual fonts need."""

    def ems(letter: str) -> float:
        if unicodedata.combining(letter):
            return 0
        is_wide = letter in "MWmwæœ@%" or unicodedata.east_asian_width(letter) in "WF"
        return (
            1.0 if is_wide else 0.76 if letter.isupper() else 0.4 if letter in " il/.,()" else 0.65
        )

    return size * sum(map(ems, text))


def text_box(shape: Shape) -> Box:
    ((x, y),), width, half = shape.points, text_width(shape.text, shape.size), shape.size * 0.6
    if shape.is_upright:
        return x - half, y - width / 2, x + half, y + width / 2
    left = x - width * ("left", "centre", "right").index(shape.anchor) / 2
    return left, y - half, left + width, y + half


def overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def number(row: TableRow, column: str) -> float:
    """NaN for an empty cell."""
    return math.nan if row.get(column) in (None, "") else float(row[column])


def is_true(row: TableRow, column: str) -> bool:
    return str(row.get(column)).upper() == "TRUE"


def split(rows: Iterable[TableRow], column: str | None) -> dict[str, list[TableRow]]:
    """By a column's values, in the table's order."""
    parts: dict[str, list[TableRow]] = {}
    for row in rows:
        parts.setdefault(str(row.get(column) or f"no {column}") if column else "", []).append(row)
    return parts


def _holds(outer: Box, box: Box) -> bool:
    return outer[0] <= box[0] and outer[1] <= box[1] and box[2] <= outer[2] and box[3] <= outer[3]


def _places_round(at: Point, half: Point, gaps: range) -> Iterator[tuple[float, Point]]:
    """For a label's centre, each with its gap to the point."""
    for gap in gaps:
        count = 8 + gap // 3 * 4
        for turn in (2 * math.pi * n / count for n in range(count)):
            dx, dy = math.cos(turn), -math.sin(turn)
            longer = max(abs(dx), abs(dy))
            yield (
                gap,
                (at[0] + (half[0] + gap) * dx / longer, at[1] + (half[1] + gap) * dy / longer),
            )
