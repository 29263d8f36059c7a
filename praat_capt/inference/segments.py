"""How the heads read a phone from the encoder's frames, in training and in use alike."""

from collections.abc import Sequence

import numpy as np

from praat_capt.inference.frames import Rows
from praat_capt.intervals import Interval
from praat_capt.transcription import Phone

POINTS = 6
"""Frames are read at this many evenly spaced points of a phone, two in each third."""

TIMING_WIDTH = 7


def edges(phones: Sequence[Interval], origin: float) -> tuple[np.ndarray, np.ndarray]:
    """The phones' starts and ends, as the encoder has them, in seconds since `origin`."""
    times = np.array([(phone.start, phone.end) for phone in phones], float) - origin
    times += [phone.encoder_shifts if isinstance(phone, Phone) else (0, 0) for phone in phones]
    return times[:, 0], times[:, 1]


def at_points(rows: Rows, starts: np.ndarray, ends: np.ndarray, step_s: float) -> np.ndarray:
    """(phones, POINTS, width) values from an array of frames."""
    return rows[point_rows(starts, ends, step_s, len(rows))].astype(np.float32)


def point_rows(starts: np.ndarray, ends: np.ndarray, step_s: float, count: int) -> np.ndarray:
    """(phones, POINTS) row numbers, for times measured from the first of `count` rows."""
    shares = (np.arange(POINTS) + 0.5) / POINTS
    times = starts[:, None] + (ends - starts)[:, None] * shares
    # Rounding keeps a point that lies on a row's edge from depending on where the sound starts.
    return np.clip(np.floor(np.round(times / step_s, 4)), 0, count - 1).astype(np.int64)


def log_durations(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """0 for a phone of 100 ms."""
    return np.log(np.clip(ends - starts, 0.02, 1.0) / 0.1).astype(np.float32)


def timing(
    starts: np.ndarray, ends: np.ndarray, words: np.ndarray | None, has_targets: bool
) -> np.ndarray:
    """(phones, TIMING_WIDTH) for one utterance. `words` numbers each phone's word, if known."""
    gaps = np.log1p(np.clip(starts[1:] - ends[:-1], 0, 3) / 0.1)
    known = words is not None
    changes = np.zeros(len(gaps)) if words is None else np.diff(words) != 0
    columns = (
        log_durations(starts, ends),
        np.r_[0, gaps],
        np.r_[gaps, 0],
        np.r_[known, changes],
        np.r_[changes, known],
        np.full(len(starts), known),
        np.full(len(starts), has_targets),
    )
    return np.stack(columns, axis=1).astype(np.float32)
