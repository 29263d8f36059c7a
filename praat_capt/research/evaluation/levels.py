"""Turn ratings and fluency into proficiency levels, as Kobayashi and Wilson do."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from praat_capt.errors import UsageError
from praat_capt.research.evaluation.tokens import Token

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


def parse_weights(text: str) -> dict[str, float]:
    """`pauses,wpm=2` as each measure's weight."""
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
