"""Where one lab puts a stop's landmarks, given where the network does. Times are frames.

Each landmark moves by the lab's usual shift, and then to the nearby frame that a linear model of
the sound scores best. `train` fits both, and keeps them in the aspiration model's card.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from praat_capt.acoustics.burst_frames import BurstFrames, decibels, moving_mean
from praat_capt.errors import UsageError
from praat_capt.inference.card import Card
from praat_capt.tasks.aspiration.decoding import BurstSearch, Landmarks, likeliest

SETTING = "boundaries"
"""Its key among a card's settings."""
LANDMARKS = ("burst", "vowel", "lead")
REACH = 50
"""How far a landmark can move."""
OFFSETS = np.arange(-REACH, REACH + 1)
WIDTH = 19

_BAND_STARTS = (0, 2, 4, 7, 10)
_RISE = 3


@dataclass(frozen=True)
class Habit:
    """How a lab marks one landmark."""

    shift: float
    weights: tuple[float, ...]

    def offset(self, cues: np.ndarray) -> int:
        scores = with_distance(cues, self.shift) @ self.weights
        return int(OFFSETS[likeliest(np.exp(scores - scores.max()), blur=6)])


Convention = Mapping[str, Habit]
"""By landmark. One that is missing stays where it is."""


def convention_of(card: Card) -> Convention:
    stored: Any = card.settings.get(SETTING, {})
    try:
        return {
            LANDMARKS[LANDMARKS.index(name)]: Habit(
                float(habit["shift"]), tuple(np.reshape(habit["weights"], WIDTH).astype(float))
            )
            for name, habit in stored.items()
        }
    except (ValueError, KeyError, TypeError, AttributeError):
        raise UsageError(
            f"The aspiration model '{card.name}' has damaged boundaries. Copy or train it again."
        ) from None


def cues_of(frames: BurstFrames, found: Landmarks, name: str) -> np.ndarray:
    """(offsets, cues). Running sums find where a level is crossed, and rises find an edge."""
    at = getattr(found, name)
    power = np.column_stack([np.add.reduceat(frames.bands, _BAND_STARTS, 1), frames.click])
    times = (at + np.arange(-REACH - _RISE, REACH + _RISE + 1)).clip(0, len(power) - 1)
    levels = np.column_stack([decibels(moving_mean(band, 3)) for band in power[times].T]) / 20
    rises = levels[2 * _RISE :] - levels[: -2 * _RISE]
    levels, times = levels[_RISE:-_RISE], times[_RISE:-_RISE]
    levels -= levels[REACH : REACH + 25].max(axis=0)
    tracks = np.column_stack([levels, frames.periodicity[times], np.ones(len(times))])
    other = found.pulse if name == "vowel" and found.pulse else at
    near = np.abs(OFFSETS - (other - at))
    return np.column_stack([rises, tracks.cumsum(axis=0) / 5, np.log1p(near), near / 5]).astype(
        np.float32
    )


def with_distance(cues: np.ndarray, shift: float) -> np.ndarray:
    """The last three columns say how far each offset is from the lab's usual one."""
    far = np.abs(OFFSETS - shift)
    return np.column_stack([cues, np.log1p(far), (far / 15) ** 2, far / 5])


def marked_as(
    convention: Convention, frames: BurstFrames, found: Landmarks, search: BurstSearch
) -> Landmarks:
    """The landmarks keep their order, and stay inside the search."""
    times = {name: getattr(found, name) for name in LANDMARKS}
    for name, habit in convention.items():
        if times[name] is not None:
            times[name] += habit.offset(cues_of(frames, found, name))
    burst = int(np.clip(times["burst"], search.earliest + bool(found.lead), search.latest - 1))
    return replace(
        found,
        burst=burst,
        vowel=found.vowel and int(np.clip(times["vowel"], burst + 1, search.latest)),
        lead=found.lead and int(np.clip(times["lead"], search.earliest, burst - 1)),
    )
