"""Means and changes with 95% intervals, so that noise does not pass for progress."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

_Z = 1.96
_T_BY_DEGREES = {math.inf: _Z, 10: 2.228, 5: 2.571, 3: 3.182, 2: 4.303, 1.5: 6.017, 1: 12.706}

Weighted = Sequence[tuple[float, float]]
"""Values, each with its weight."""


@dataclass(frozen=True)
class IntervalEstimate:
    value: float
    low: float | None = None
    high: float | None = None
    """None where there are too few values to tell."""

    @property
    def sign(self) -> int:
        """0 unless the whole interval lies on one side of zero."""
        return 0 if self.low is None or self.high is None else (self.low > 0) - (self.high < 0)


def mean(values: Sequence[float]) -> IntervalEstimate | None:
    """With Student's interval."""
    return _sum_of_means([[(value, 1.0) for value in values]])


def difference(before: Weighted, after: Weighted) -> IntervalEstimate | None:
    """Of two weighted means, with Welch's interval."""
    return _sum_of_means([after, [(-value, weight) for value, weight in before]])


def difference_of_shares(
    before: tuple[int, int], after: tuple[int, int]
) -> IntervalEstimate | None:
    """Each is a count, and what it is out of. The interval is Newcombe's (1998, method 10)."""
    if not before[1] or not after[1]:
        return None
    (old, old_low, old_high), (new, new_low, new_high) = _wilson(*before), _wilson(*after)
    down, up = math.hypot(new - new_low, old_high - old), math.hypot(new_high - new, old - old_low)
    return IntervalEstimate(new - old, new - old - down, new - old + up)


def _sum_of_means(samples: Sequence[Weighted]) -> IntervalEstimate | None:
    if not all(samples):
        return None
    total, variances, degrees = 0.0, [], []
    for sample in samples:
        values, weights = np.array(sample).T
        shares = weights / weights.sum()
        total += (centre := float(shares @ values))
        degrees.append(1 / (shares @ shares) - 1)  # by Kish's effective number of values
        variances.append(shares @ (values - centre) ** 2 / (degrees[-1] or 1))
    # Values that are all the same say nothing of their spread.
    if min(map(len, samples)) < 2 or sum(variances) < 1e-12:
        return IntervalEstimate(total)
    inverse_degrees = np.sum(np.square(variances) / degrees) / sum(variances) ** 2
    t = np.interp(inverse_degrees, [1 / n for n in _T_BY_DEGREES], list(_T_BY_DEGREES.values()))
    margin = float(t * math.sqrt(sum(variances)))
    return IntervalEstimate(total, total - margin, total + margin)


def _wilson(count: int, out_of: int) -> tuple[float, float, float]:
    centre = (count + _Z**2 / 2) / (out_of + _Z**2)
    margin = _Z * math.sqrt(count * (out_of - count) / out_of + _Z**2 / 4) / (out_of + _Z**2)
    return count / out_of, centre - margin, centre + margin
