"""Clips to padded tensors."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from praat_capt.inference import segments as reading
from praat_capt.inference.frames import EMBEDDING_STEP_S, STEP_S
from recipes.encoder.clips import Clip
from recipes.encoder.spectrum import HOP

Batch = dict[str, Tensor]

# Few distinct shapes, because a GPU plans its kernels anew for each.
_ROW_BLOCK = 64
_PHONE_BLOCK = 16
_PER_PHONE = ("phone", "target", "score", "word_total", "word_accuracy", "trust", "swapped")


@dataclass(frozen=True)
class Example:
    clip: Clip
    stretch: np.ndarray | float = 1.0
    """How many times longer each segment is made, by spreading out its spectra."""
    has_text: bool = True
    has_words: bool = True

    def edges(self) -> tuple[np.ndarray, np.ndarray]:
        """The segments' boundaries before and after stretching."""
        before = np.r_[0, self.clip.segments["end"]]
        return before, np.r_[0, np.cumsum(np.diff(before) * self.stretch)]


def collate(examples: Sequence[Example], rng: Generator | None = None) -> Batch:
    """With `rng`, the boundaries that the heads read from are moved, as another aligner's are."""
    longest = max(max(edges[-1] for edges in example.edges()) for example in examples)
    rows = _round_up(longest / STEP_S + 2, _ROW_BLOCK)
    phones = _round_up(max(len(example.clip.segments) for example in examples), _PHONE_BLOCK)
    items = [_per_row(item, rows) | _per_phone(item, rows, phones, rng) for item in examples]
    return {name: torch.from_numpy(np.stack([item[name] for item in items])) for name in items[0]}


def _round_up(value: float, block: int) -> int:
    return math.ceil(value / block) * block


def _per_row(example: Example, rows: int) -> dict[str, np.ndarray]:
    clip = example.clip
    before, after = example.edges()
    times = (np.arange(rows) + 0.5) * STEP_S
    which = np.searchsorted(after[1:], times)
    phones = np.r_[clip.segments["phone"], 0][which]
    samples = np.zeros(rows * HOP, np.float32)
    samples[: len(clip.samples)] = clip.samples[: len(samples)]
    source = np.interp(times, after, before) + np.maximum(times - after[-1], 0)
    starts = np.r_[False, (np.diff(which) > 0) & (phones[1:] + phones[:-1] > 0)]
    return {
        "samples": samples / 32768,
        "source_rows": np.clip(source / STEP_S - 0.5, 0, rows - 1.001).astype(np.float32),
        "row_phones": phones,
        "row_trust": np.r_[clip.segments["trust"], 1][which].astype(np.float32),
        "row_starts": starts.astype(np.float32),
        "scores": clip.scores.astype(np.float32),
        "rated": np.array(clip.corpus == "speechocean762"),
        "has_text": np.array(example.has_text),
    }


def _per_phone(
    example: Example, rows: int, count: int, rng: Generator | None
) -> dict[str, np.ndarray]:
    _, edges = example.edges()
    if rng is not None:
        edges = np.sort(edges + rng.normal(0, rng.choice([0, 0.005, 0.01, 0.018]), len(edges)))
    spoken = example.clip.segments["word"] >= 0
    segments, starts, ends = example.clip.segments[spoken], edges[:-1][spoken], edges[1:][spoken]
    words = segments["word"]
    timing = np.zeros((0, reading.TIMING_WIDTH), np.float32)
    if len(words):
        timing = reading.timing(
            starts, ends, words if example.has_words else None, example.has_text
        )
    columns = {name: segments[name] for name in _PER_PHONE} | {
        "word": words,
        "timing": timing,
        "word_start": np.diff(words, prepend=-1) != 0,
        "posterior_rows": reading.point_rows(starts, ends, STEP_S, rows),
        "embedding_rows": reading.point_rows(starts, ends, EMBEDDING_STEP_S, rows // 2),
    }
    result = {}
    for name, values in columns.items():
        result[name] = np.full((count, *values.shape[1:]), -(name == "word"), values.dtype)
        result[name][: len(values)] = values
    return result
