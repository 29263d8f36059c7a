"""The columns of a speaker's vowels, as arrays with NaN for a missing value.

Each derived column is computed from rounded ones, so the table alone gives it again.
"""

import sys
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from praat_capt.acoustics import scales
from praat_capt.acoustics.formants import FORMANTS, PERCENTS, Track

Columns = dict[str, np.ndarray]

FEWEST_TOKENS = 8
FEWEST_QUALITIES = 3
"""Fewer tokens, or fewer different vowels, do not outline a vowel space."""

_WIDE = 1.25
_FEWEST_PEERS = 5
_OUTLIER_SDS = 3.5  # Iglewicz and Hoaglin's limit for a score based on the median
_LEAST_SPREAD = 0.04  # repetitions that are nearly alike should not make a small step an outlier
_MAD_TO_SD = 1.4826
_EVEN_POINTS = [row for row, percent in enumerate(PERCENTS) if percent % 10 == 0]
_DCT_COEFFICIENTS = 3


def describe(
    tracks: Sequence[Track], f0: np.ndarray, qualities: Sequence[str], has_targets: bool = True
) -> Columns:
    """Everything that follows from one speaker's tracks. `qualities` says which vowel each is."""
    hz = np.array([track.hz for track in tracks]).round(1)
    bandwidths = np.array([track.bandwidths_hz for track in tracks]).round(1)
    middle = hz[:, PERCENTS.index(50)]
    quality = np.array(qualities)
    if not has_targets and len(set(qualities)) < FEWEST_QUALITIES and _is_wide(middle[:, :2]):
        quality = np.arange(len(quality))  # a label such as `v` stands for any vowel
    columns = _points("f", hz, (10, 20, 50, 75, 80)) | _points("b", bandwidths, (10, 50, 75))
    return (
        columns
        | _barks(np.column_stack([f0, middle]))
        | _slopes(columns)
        | _dct(hz)
        | _normalised(middle[:, :3], quality)
        | {"outlier": _outliers(middle[:, :2], quality)}
    )


def values(column: np.ndarray) -> list[Any]:
    """An array as records hold it, with None for NaN."""
    return np.where(column == column, column, None).tolist()  # type: ignore[call-overload]


def rows(table: Columns) -> Iterator[dict[str, Any]]:
    """Each vowel's values. Equal numbers share one object, which halves a long table's memory."""
    flags = {name: column.tolist() for name, column in table.items() if column.dtype == object}
    names = [sys.intern(name) for name in table if name not in flags]  # quicker as keywords
    seen: dict[float | None, float | None] = {}
    numbers = np.array([table[name] for name in names]).T + 0.0  # which leaves no -0.0
    for n, own in enumerate(map(values, numbers)):
        row = dict(zip(names, map(seen.setdefault, own, own), strict=True))
        yield row | {name: column[n] for name, column in flags.items()}


def _points(letter: str, hz: np.ndarray, percents: Sequence[int]) -> Columns:
    return {
        f"{letter}{formant + 1}_{percent}": hz[:, PERCENTS.index(percent), formant]
        for percent in percents
        for formant in range(FORMANTS)
    }


def _barks(f0_to_f4: np.ndarray) -> Columns:
    plain, corrected = scales.bark(f0_to_f4), scales.corrected_bark(f0_to_f4)
    columns = {f"f{n}_bark": plain[:, n].round(4) for n in range(FORMANTS + 1)} | {
        f"f{upper}_f{lower}_bark": (corrected[:, upper] - corrected[:, lower]).round(4)
        for upper, lower in ((1, 0), (2, 1), (3, 2), (4, 2), (4, 3))
    }
    return columns | {
        "high": _below(columns["f1_f0_bark"], scales.CRITICAL_BARK),
        "front": _below(columns["f3_f2_bark"], scales.CRITICAL_BARK),
    }


def _slopes(points: Columns) -> Columns:
    columns = {f"f{n}_slope": (points[f"f{n}_75"] - points[f"f{n}_10"]).round(1) for n in (1, 2)}
    # The tongue keeps rising through a tense vowel, so F1 falls (Slifka 2003).
    return columns | {"tense": _below(columns["f1_slope"], 0)}


def _below(column: np.ndarray, limit: float) -> np.ndarray:
    flags = (column < limit).astype(object)
    flags[np.isnan(column)] = None
    return flags


def _dct(hz: np.ndarray) -> Columns:
    """DCT-II, scaled so that each coefficient is the amplitude of its cosine in Hz."""
    count = len(_EVEN_POINTS)
    order = np.arange(_DCT_COEFFICIENTS)[:, None]
    basis = np.cos(np.pi * order * (np.arange(count) + 0.5) / count) * np.where(order, 2, 1) / count
    return {
        f"f{formant + 1}_dct{n}": (hz[:, _EVEN_POINTS, formant] @ cosine).round(1)
        for formant in range(3)
        for n, cosine in enumerate(basis)
    }


def _is_wide(hz: np.ndarray) -> bool:
    """Whether F1 and F2 both range further than one vowel's do."""
    measured = hz[~np.isnan(hz).any(axis=1)]
    low, high = np.percentile(measured, (10, 90), axis=0) if len(measured) else np.ones(2)
    return bool(np.all(high > _WIDE * low))


def _normalised(hz: np.ndarray, quality: np.ndarray) -> Columns:
    enough = [
        found.sum() >= FEWEST_TOKENS and len(set(quality[found])) >= FEWEST_QUALITIES
        for found in ~np.isnan(hz.T)
    ]
    columns = {f"f{n + 1}_lobanov": scales.lobanov(hz[:, n]) for n in range(3) if enough[n]}
    if all(enough):
        columns |= {f"f{n + 1}_nearey": row for n, row in enumerate(scales.nearey(hz).T)}
    return {name: column.round(4) for name, column in columns.items()}


def _outliers(hz: np.ndarray, quality: np.ndarray) -> np.ndarray:
    """Whether F1 or F2 lies far from the speaker's other tokens of that vowel."""
    measured = ~np.isnan(hz).any(axis=1)
    distances = np.full(hz.shape, np.nan)
    for name in set(quality):
        peers = measured & (quality == name)
        if peers.sum() >= _FEWEST_PEERS:
            logs = np.log(hz[peers])
            apart = np.abs(logs - np.median(logs, axis=0))
            distances[peers] = apart / np.maximum(
                _MAD_TO_SD * np.median(apart, axis=0), _LEAST_SPREAD
            )
    return _below(-distances.max(axis=1), -_OUTLIER_SDS)
