"""A training token: a clip at 16 kHz that holds one stop, with its landmarks in milliseconds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")


@dataclass(frozen=True)
class StopClip:
    samples: np.ndarray
    first: float
    last: float
    """Between `first` and `last` there is no burst but this stop's."""
    burst: float | None = None
    vowel: float | None = None
    """When the voice starts after the burst, if it does so by `last`."""
    lead: float | None = None
    """When prevoicing starts."""
    lead_known: bool = True

    def retimed(self, samples: np.ndarray, scale: float = 1, shift: float = 0) -> "StopClip":
        """The same stop in a clip that was stretched and then moved."""
        times = {name: getattr(self, name) for name in ("first", "last", "burst", "vowel", "lead")}
        moved = {name: time * scale + shift for name, time in times.items() if time is not None}
        return replace(self, samples=samples, **moved)


def pick(rng: np.random.Generator, items: Sequence[Item]) -> Item:
    return items[int(rng.integers(len(items)))]


def gain(decibels: float) -> float:
    return 10 ** (decibels / 20)


def rms(samples: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(samples, dtype=np.float32)))) + 1e-9
