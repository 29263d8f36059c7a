"""Aligned recordings, relabelled by their landmarks, and batches of them as other voices and rooms
would give them. Times are 2 ms frames."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

from praat_capt.acoustics.bands import BANDS, FLOOR, HOP, STEP_S, band_power, relative_levels
from praat_capt.phones import parse
from praat_capt.phones.manners import MANNERS, PAUSE, UNKNOWN, manners_of
from praat_capt.recording import Recording
from recipes.boundaries.landmarks import Cues, candidates
from recipes.corpora.manifest import CorpusRecording

FRAMES = 512
CUES = 3

_FOREIGN = {"DX": "ɾ", "X": "x"}
_LONGEST_S = 8


@dataclass(frozen=True)
class Relabelled:
    log_power: np.ndarray
    """(frames, BANDS)"""
    manners: np.ndarray
    """Of each phone and pause, as indices into MANNERS."""
    places: np.ndarray
    """(boundaries between them, CUES): where each cue puts each."""


class BoundaryBatch(NamedTuple):
    levels: np.ndarray
    """(clips, BANDS, FRAMES)"""
    manners: np.ndarray
    """(clips, FRAMES)"""
    pairs: np.ndarray
    """(boundaries, 3): the clip, and the manners on either side."""
    places: np.ndarray
    """(boundaries, 2 + CUES): the boundaries on either side, and where each cue puts this one."""


def relabelled(row: CorpusRecording) -> Relabelled:
    recording = Recording.open(row.audio)
    power = band_power(recording.samples(0, min(recording.end, _LONGEST_S)))
    edges, manners = [0], []
    for word in row.words:
        times = [round(edge / STEP_S) for edge in word.edges]
        if times[0] > edges[-1]:
            edges.append(times[0])
            manners.append(PAUSE)
        edges += times[1:]
        manners += map(_manner, word.phones)
    kept = int(np.searchsorted(edges, len(power) - 1))
    edges, manners = [*edges[:kept], len(power) - 1], [*manners, PAUSE][:kept]
    cues, places = Cues(power), []
    for n in range(1, kept):
        found = candidates(cues, (manners[n - 1], manners[n]), edges[n - 1 : n + 2])
        places.append([*found, *[np.mean(found)] * (CUES - len(found))])
    return Relabelled(
        np.log(power / power.max() + FLOOR / 100).astype(np.float16),
        np.array([MANNERS.index(manner) for manner in manners]),
        np.array(places).reshape(-1, CUES),
    )


def _manner(phone: str) -> str:
    """A foreign phone is written as the English ones that it may be, the nearest first."""
    nearest = phone.split("|")[0]
    reading = parse(_FOREIGN.get(nearest, nearest), "arpabet")
    return manners_of(reading.symbol if reading else "")[0]


class BoundaryBatches:
    def __init__(self, recordings: Sequence[Relabelled], rng: Generator) -> None:
        self._recordings = [
            r for r in recordings if len(r.log_power) > 1.3 * FRAMES and len(r.places)
        ]
        self._rng = rng
        self._noise = band_power(rng.standard_normal(20 * FRAMES * HOP, np.float32))
        self._noise /= self._noise.mean(axis=0)

    def draw(self, clips: int) -> BoundaryBatch:
        levels, manners, pairs, places = zip(*map(self._clip, range(clips)), strict=True)
        return BoundaryBatch(
            np.stack(levels), np.stack(manners), np.vstack(pairs), np.vstack(places)
        )

    def _clip(self, number: int) -> tuple[np.ndarray, ...]:
        rng = self._rng
        source = self._recordings[rng.integers(len(self._recordings))]
        # A word in a list is up to twice as slow as one in a sentence.
        pace = rng.uniform(0.45, 1.25) if rng.random() < 0.5 else 1.0
        middle = source.places[rng.integers(len(source.places)), 0] + rng.uniform(-200, 200) * pace
        first = int(
            np.clip(middle - FRAMES * pace / 2, 0, len(source.log_power) - FRAMES * pace - 1)
        )
        rows = first + np.rint(np.arange(FRAMES) * pace).astype(int)
        levels = relative_levels(self._degraded(np.exp(source.log_power[rows].astype(np.float32))))
        levels = np.maximum(levels - rng.exponential(0.12), np.log10(FLOOR) / 2 + 2)

        places = (source.places - first) / pace
        edges = np.maximum.accumulate(np.median(places, axis=1))
        manners = source.manners[np.searchsorted(edges, np.arange(FRAMES))]
        told = np.where(
            rng.random(len(source.manners)) < 0.06, MANNERS.index(UNKNOWN), source.manners
        )
        around = np.concatenate([[-FRAMES], edges, [2 * FRAMES]])
        inside = (edges > 30) & (edges < FRAMES - 30)
        pairs = np.column_stack([np.full(len(edges), number), told[:-1], told[1:]])
        return (
            levels,
            manners,
            pairs[inside],
            np.column_stack([around[:-2], around[2:], places])[inside],
        )

    def _degraded(self, power: np.ndarray) -> np.ndarray:
        """With another vocal tract's length, a room, a microphone and noise."""
        rng, bands = self._rng, np.arange(BANDS)
        moved = np.clip(bands * rng.uniform(0.86, 1.08), 0, BANDS - 1)
        power = power @ np.maximum(1 - abs(bands[:, None] - moved), 0).astype(np.float32)
        if rng.random() < 0.25:
            decay = 10 ** (-6 * STEP_S / rng.uniform(0.15, 0.7))
            echo = lfilter([1 - decay], [1, -decay], power, axis=0).astype(np.float32)
            power += echo * self._some_noise() * 10 ** rng.uniform(-2, -0.4)
        power *= self._colour(0.5)
        if rng.random() < 0.5:
            level = power.sum(axis=1).max() / BANDS * 10 ** rng.uniform(-5.5, -2.2)
            power += self._some_noise() * self._colour(0.7) * level
        if rng.random() < 0.15:
            power[:, rng.integers(16, BANDS) :] *= 10 ** rng.uniform(-6, -2)
        if rng.random() < 0.1:
            power[:, : rng.integers(1, 4)] *= 10 ** rng.uniform(-2.5, -1)
        return power

    def _some_noise(self) -> np.ndarray:
        return self._noise[self._rng.integers(len(self._noise) - FRAMES) :][:FRAMES]

    def _colour(self, bels: float) -> np.ndarray:
        knots = self._rng.normal(0, bels, 5)
        return 10 ** np.interp(np.linspace(0, 4, BANDS), range(5), knots).astype(np.float32)
