"""Utterances' pitch curves, each under its words."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from praat_capt.acoustics.pitch import STEP_S, track_pitch
from praat_capt.errors import CaptError
from praat_capt.figures.drawing import FAINT, Axis, Figure, Shape, Style, text_width
from praat_capt.intervals import Interval
from praat_capt.recording import Recording

_LEAST_RANGE_ST = 4
_LONGEST_STEP_ST = 4
"""A curve is broken at a jump, which is creak or an error and no movement of the voice."""


@dataclass(frozen=True)
class PitchCurve:
    name: str
    span: Interval
    words: Sequence[Interval]
    hz: np.ndarray
    """Every STEP_S from the span's start."""

    @classmethod
    def of(
        cls, name: str, recording: Recording, span: Interval, words: Sequence[Interval]
    ) -> "PitchCurve":
        hz = track_pitch(recording.samples, span.start, span.end).hz[:-1]
        if np.isnan(hz).all():
            raise CaptError(f"{name} has no pitch from {span.start:.2f} to {span.end:.2f} s.")
        return cls(name, span, words, hz)

    @property
    def semitones(self) -> np.ndarray:
        """From its own median, so that any two voices can be compared."""
        return 12 * np.log2(self.hz / np.nanmedian(self.hz))


def pitch_figure(curves: Sequence[PitchCurve], figure: Figure) -> Figure:
    """One below the other, on the same scales. A height of 0 is made to fit."""
    font, left, right = figure.font, 4.2 * figure.font, figure.width - 1.2 * figure.font
    longest = max(curve.span.duration for curve in curves)
    across = Axis(0, longest, left, right)
    values = np.concatenate([curve.semitones for curve in curves])
    low, high = min(np.nanmin(values), -_LEAST_RANGE_ST), max(np.nanmax(values), _LEAST_RANGE_ST)
    words = [_in_rows(curve, across, figure) for curve in curves]
    heads = [(1.6 + 1.25 * max((row + 1 for _, _, row in own), default=0)) * font for own in words]
    fixed = sum(heads) + (2 * len(curves) + 1.4) * font
    figure.height = figure.height or fixed + 9 * font * len(curves)
    height, top = (figure.height - fixed) / len(curves), 0.0
    if height < 3 * font:
        raise CaptError("The words do not fit. Make the figure larger.")
    for n, (curve, own, head) in enumerate(zip(curves, words, heads, strict=True)):
        style, median = Style.number(n), f"{np.nanmedian(curve.hz):.0f} Hz"
        figure.write(
            f"{curve.name} (0 = {median})", (left, top + 0.8 * font), style.colour, anchor="left"
        )
        top += head
        down = Axis(float(low) - 1, float(high) + 1, top + height, top)
        for word, x, row in own:
            start, end = (across.place(time - curve.span.start) for time in (word.start, word.end))
            figure.add(
                Shape("line", [(start + 0.7, top - 1.5), (end - 0.7, top - 1.5)], style.colour, 1.5)
            )
            figure.add(Shape("dashes", [(start, top), (start, top + height)], FAINT, 0.7))
            figure.write(word.label, (x, top - (0.9 + 1.25 * row) * font))
        figure.frame(across, down, (left, top, right, top + height))
        figure.write("Semitones", (0.7 * font, top + height / 2), is_upright=True)
        for run in _runs(curve.semitones):
            points = [(across.place(row * STEP_S), down.place(st)) for row, st in run]
            figure.add(
                Shape("line" if run[1:] else "dot", points, style.colour, 1.6 if run[1:] else 0.9)
            )
        top += height + 2 * font
    figure.write("Time (s)", ((left + right) / 2, top + 0.5 * font))
    return figure


def _in_rows(curve: PitchCurve, axis: Axis, figure: Figure) -> list[tuple[Interval, float, int]]:
    """Each word with its place, in the lowest row that has room for it."""
    placed, ends = [], list[float]()
    for word in curve.words:
        half = text_width(word.label, figure.font) / 2 + 1
        x = min(
            max(axis.place(word.middle - curve.span.start), axis.start + half), figure.width - half
        )
        row = next((n for n, end in enumerate(ends) if end <= x - half), len(ends))
        ends[row : row + 1] = [x + half]
        placed.append((word, x, row))
    return placed


def _runs(semitones: np.ndarray) -> list[list[tuple[int, float]]]:
    breaks = np.flatnonzero(~(np.abs(np.diff(semitones)) <= _LONGEST_STEP_ST)) + 1
    parts = (range(*edges) for edges in itertools.pairwise([0, *breaks, len(semitones)]))
    return [[(n, semitones[n]) for n in part] for part in parts if np.isfinite(semitones[part[0]])]
