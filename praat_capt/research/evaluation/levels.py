"""Proficiency levels from ratings, fluency or a mix of them, as Kobayashi and Wilson make them."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from praat_capt.errors import UsageError
from praat_capt.research.evaluation.ratings import ANY_RATING, Cells, Ratings, number
from praat_capt.research.evaluation.tokens import Token
from praat_capt.tasks.proficiency.levels import level_named

FLUENCY = {"pauses": -1, "pause-length": -1, "wpm": 1}
"""Each measure of fluency, and whether more of it is better."""

Measure = Sequence[tuple[Hashable, float] | None]
"""For each token, what was measured (a speaker, a file or itself) and its value. More is better."""


def equal_levels(values: Sequence[float], count: int) -> list[int]:
    """Levels from 1 to `count`, of equal size, with the highest values at the top.

    Tied values share the level of their mean rank. On a boundary, that is the higher level.
    """
    ordered = np.sort(values)
    twice_ranks = np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")
    return (twice_ranks * count // (2 * len(values)) + 1).tolist()


def parse_weights(text: str, is_rated: bool = True) -> dict[str, float]:
    """`pauses,wpm=2` as each measure's weight."""
    if text == "combined":
        return dict.fromkeys([*FLUENCY, *(["rating"] if is_rated else [])], 1)
    try:
        parts = (part.partition("=") for part in text.lower().split(","))
        weights = {name.strip(): float(weight or 1) for name, _, weight in parts}
    except ValueError:
        weights = {}
    if not weights or not all(name and w and math.isfinite(w) for name, w in weights.items()):
        raise UsageError(
            f"--levels-from {text}: this is no list of measures. "
            "Write it like `wpm`, or like `pauses=1,wpm=1,nativeness=2`."
        )
    return weights


def fluency_measure(tokens: Sequence[Token], name: str) -> Measure:
    values = (token.measures[name] for token in tokens)
    return [
        None if value is None else (token.speaker, FLUENCY[name] * value)
        for token, value in zip(tokens, values, strict=True)
    ]


def with_levels(
    tokens: Sequence[Token],
    measures: Mapping[str, Measure],
    weights: Mapping[str, float],
    count: int,
) -> list[Token]:
    """The tokens that have every measure, labelled by the weighted sum of the z-scores.

    One measure in whole numbers from 1 to `count` is already in levels, and is left so.
    """
    rows = zip(tokens, zip(*(measures[name] for name in weights), strict=True), strict=True)
    units, values_of = [], {}
    for token, row in rows:
        if None not in row:
            unit, values = zip(*row, strict=True)
            units.append((token, unit))
            values_of[unit] = values
    if not units:
        return []
    table = np.array(list(values_of.values()))
    factors = np.array(list(weights.values()))
    if len(weights) > 1:
        factors = factors / np.maximum(table.std(axis=0), 1e-12)
        table = table - table.mean(axis=0)
    else:
        factors = np.sign(factors)  # one measure stays on its own scale
    ratings = (table @ factors).round(9).tolist()
    levels = [int(rating) for rating in ratings]
    if not set(ratings) <= set(range(1, count + 1)):
        levels = equal_levels(ratings, min(count, len(set(ratings))))
    found = dict(zip(values_of, zip(levels, ratings, strict=True), strict=True))
    return [
        replace(token, label=str(found[unit][0]), rating=found[unit][1]) for token, unit in units
    ]


def in_levels(
    tokens: Sequence[Token], weights: dict[str, float], count: int, ratings: Ratings | None
) -> list[Token]:
    """The tokens arrive labelled with what a tier says of them, if anything."""
    cells = {name: _cells(tokens, name, ratings) for name in weights}
    for name, own in cells.items():
        if any(cell and isinstance(cell[1], str) for cell in own):
            if len(weights) > 1:
                raise UsageError(
                    f"The {name} is in named levels, which cannot be mixed. Give numbers."
                )
            named = ((t, str(cell[1])) for t, cell in zip(tokens, own, strict=True) if cell)
            return [replace(token, label=label, rating=number(label)) for token, label in named]
    if set(weights) <= set(FLUENCY) and (ratings or any(token.label for token in tokens)):
        # Answers are then correlated with the ratings, as the paper's fluency is with TOEIC.
        outside = _cells(tokens, "rating", ratings)
        scores = {
            (t.file, t.speaker, t.span): number(str(cell[1]))
            for t, cell in zip(tokens, outside, strict=True)
            if cell
        }
        ranked = in_levels([replace(token, label="") for token in tokens], weights, count, None)
        return [replace(t, rating=scores.get((t.file, t.speaker, t.span))) for t in ranked]
    found = with_levels(tokens, cast(dict[str, Measure], cells), weights, count)
    if not found:
        raise UsageError(
            f"No speaker has all of {', '.join(weights)}. Fluency needs words: add transcripts."
        )
    return found


def _cells(tokens: Sequence[Token], name: str, ratings: Ratings | None) -> Cells:
    if name in FLUENCY:
        return fluency_measure(tokens, name)
    if ratings:
        return ratings.cells(tokens, name)
    if name not in ANY_RATING or not any(token.label for token in tokens):
        raise UsageError(
            f"There is no {name} to take levels from.",
            "Give {--labels} FILE.csv or {--label-tier}, "
            f"or one of {', '.join(FLUENCY)} as {{--levels-from}}.",
        )
    values = [number(token.label) for token in tokens]
    named = [t for t, value in zip(tokens, values, strict=True) if t.label and value is None]
    if not named:
        return [None if value is None else (n, value) for n, value in enumerate(values)]
    if any(value is not None for value in values):
        raise UsageError(
            f'{named[0].file}: "{named[0].label}" is no number, as other ratings are. Correct it.'
        )
    return [(n, level_named(t.label)) if t.label else None for n, t in enumerate(tokens)]
