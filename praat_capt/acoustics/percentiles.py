"""Percentiles of short arrays, where `np.percentile` spends most of its time getting ready."""

import numpy as np


def percentile(ordered: np.ndarray, percent: float) -> np.ndarray:
    """Along the first axis, which is sorted and not empty, with linear interpolation."""
    below, share = divmod(percent / 100 * (len(ordered) - 1), 1)
    low, high = ordered[int(below)], ordered[min(int(below) + 1, len(ordered) - 1)]
    return low + share * (high - low)
