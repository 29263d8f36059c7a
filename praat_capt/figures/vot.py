"""Voice onset times by stop and by group, over the native ranges."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from praat_capt.errors import CaptError
from praat_capt.figures.drawing import (
    FAINT,
    GREY,
    INK,
    Axis,
    Figure,
    Shape,
    Style,
    TableRow,
    is_true,
    number,
    split,
    text_width,
)
from praat_capt.figures.reference import VotRange, reference_for
from praat_capt.languages import Language
from praat_capt.phones import ASPIRATED

_MOST_DOTS = 80
_FEWEST = 3
"""Fewer stops get no verdict."""
_ENGLISH_ORDER = "PTKBDG"
_GOLDEN = 0.618
"""Steps of this share spread the dots evenly over a row's height."""


@dataclass(frozen=True)
class VotLine:
    name: str
    expected: str
    vots_ms: dict[str, list[float]]
    """In order, by series."""
    native: VotRange | None

    def verdict(self, series: str) -> str:
        """Only toward the other category: a long puff of air or a prevoiced /b/ is good English."""
        if not self.native or len(self.vots_ms[series]) < _FEWEST:
            return ""
        median_ms = statistics.median(self.vots_ms[series])
        if self.expected == ASPIRATED:
            return "short" if median_ms < self.native.low_ms else ""
        return "long" if median_ms > self.native.high_ms else ""


def vot_lines(
    rows: Sequence[TableRow], language: Language, by: str | None = None, natives: bool = True
) -> list[VotLine]:
    """The stops of which English expects something; without any such, all of them by label."""
    reference = reference_for(language) if any(row.get("expected") for row in rows) else None
    kinds: dict[tuple[str, str], list[TableRow]] = {}
    for row in rows:
        is_measured = math.isfinite(number(row, "vot_ms")) and not is_true(row, "overlap")
        if is_measured and (row.get("expected") or not reference):
            kind = row.get("target") or row.get("label") or "", row.get("expected") or ""
            kinds.setdefault(kind, []).append(row)
    return [
        VotLine(
            _name(*kind, language) if reference else kind[0],
            kind[1],
            {
                n: sorted(number(r, "vot_ms") for r in own)
                for n, own in split(kinds[kind], by).items()
            },
            reference.stops.get(kind) if reference and natives else None,
        )
        for kind in sorted(kinds, key=_order)
    ]


def vot_figure(lines: Sequence[VotLine], figure: Figure, order: Sequence[str] = ()) -> Figure:
    """Draw on an empty figure. A height of 0 is made to fit. `order` is that of the series."""
    if not lines:
        raise CaptError(
            "There is no VOT to draw. In English, the chart shows the stops that should be "
            "aspirated or unaspirated, as in “pin”, “spin” and “bin”."
        )
    font = figure.font
    series = dict.fromkeys([*order, *(name for line in lines for name in line.vots_ms)])
    styles = {name: Style.number(n) for n, name in enumerate(series)}
    top = figure.legend(styles if any(series) else {}, 0) + font / 2
    # Each stop's name has a row of its own, so that the axis keeps the width on a narrow page.
    rows = sum(1 + len(line.vots_ms) for line in lines)
    figure.height = figure.height or top + (1.5 * rows + 3.5) * font
    step = (figure.height - top - 3.5 * font) / rows
    if step < 1.2 * font:
        raise CaptError("The stops' names do not fit. Make the figure taller.")
    notes = [[_note(line, name) for name in line.vots_ms] for line in lines]
    right = figure.width - font / 2 - max(text_width(note, font) for own in notes for note in own)
    shown = [0, 100, *(ms for line in lines for own in line.vots_ms.values() for ms in own)]
    shown += [
        ms for line in lines if line.native for ms in (line.native.low_ms, line.native.high_ms)
    ]
    axis = Axis(min(shown) - 8, max(shown) + 8, 1.5 * font, right)
    bottom = top + rows * step + font / 4
    figure.frame(axis, None, (axis.start, top, right, bottom))
    figure.add(Shape("line", [(axis.place(0), top), (axis.place(0), bottom)], GREY, 0.5))
    figure.write("Voice onset time (ms)", ((axis.start + right) / 2, bottom + 2.4 * font))
    y = top + step / 2
    for line, own_notes in zip(lines, notes, strict=True):
        _draw_heading(figure, line, axis, y, step)
        for (name, vots), note in zip(line.vots_ms.items(), own_notes, strict=True):
            y += step
            _draw_spread(figure, [axis.place(ms) for ms in vots], y, 0.36 * step, styles[name])
            figure.write(note, (right + font / 2, y), anchor="left")
        y += step
    return figure


def _draw_heading(figure: Figure, line: VotLine, axis: Axis, y: float, step: float) -> None:
    left, half = axis.start + 2, figure.font * 0.55
    end = left + text_width(line.name, figure.font)
    figure.add(Shape("box", [(left, y - half), (end, y + half)], "#ffffff"))
    figure.write(line.name, (left + 1, y), anchor="left")
    if line.native:
        low, high = axis.place(line.native.low_ms), axis.place(line.native.high_ms)
        corners = [(low, y + step / 2), (high, y + step * (len(line.vots_ms) + 0.5))]
        figure.add(Shape("box", corners, FAINT))


def _draw_spread(figure: Figure, xs: Sequence[float], y: float, half: float, style: Style) -> None:
    """The tokens, a box from the lower to the upper quartile, and a bar at the median."""
    for n, x in enumerate(xs[:: math.ceil(len(xs) / _MOST_DOTS)]):
        figure.add(
            style.mark((x, y + 1.4 * half * ((0.5 + n * _GOLDEN) % 1 - 0.5)), figure.font / 7)
        )
    if len(xs) > _FEWEST:
        low, median, high = statistics.quantiles(xs, method="inclusive")
        box = [(low, y - half), (high, y - half), (high, y + half), (low, y + half)]
        figure.add(Shape("line", [*box, box[0]], style.colour, 0.6))
    if len(xs) > 1:
        median = statistics.median(xs)
        figure.add(Shape("line", [(median, y - 1.2 * half), (median, y + 1.2 * half)], INK, 1.6))


def _note(line: VotLine, series: str) -> str:
    vots = line.vots_ms[series]
    return f"{statistics.median(vots):.0f} ms ×{len(vots)} {line.verdict(series)}".strip()


def _order(kind: tuple[str, str]) -> tuple[bool, int, str]:
    target, expected = kind
    return expected != ASPIRATED, _ENGLISH_ORDER.find(target), target


def _name(target: str, expected: str, language: Language) -> str:
    symbol = f"/{language.symbol(target)}/"
    if expected == ASPIRATED:
        return f"{symbol} aspirated"
    return f"{symbol} after /s/" if target in ("P", "T", "K") else symbol
