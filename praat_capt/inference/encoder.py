"""Run the shared encoder over a recording of any length."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from praat_capt.disk_array import DiskArray
from praat_capt.inference.frames import EMBEDDING_STEP_S, Frames, Rows
from praat_capt.inference.models import Model, load_model
from praat_capt.sharing import shared

Samples = Callable[[float, float], np.ndarray]
_Read = Callable[[int, int], np.ndarray]
_Piece = tuple[int, int, np.ndarray]
"""Its first row, the row after its last, and its sound with some context."""

# In 20 ms rows. Attention's cost grows with the square of a piece, and training saw up to 9 s.
_SHORTEST_PIECE, _LONGEST_PIECE, _SHORTEST_LAST_PIECE = 200, 425, 100
_CONTEXT = 10
_QUIET = 10
_BLOCK = 16  # few distinct lengths, so that pieces can share a batch
_MOST_IN_MEMORY = 30_000
_TOGETHER = 4

# On a processor, a batch would share one 8-bit scale, and one piece would change another's result.
_BATCH = {"cpu": 1, "cuda": 16}


def encode(samples: Samples, start: float, end: float, device: str = "cpu") -> Frames:
    """`samples` gives any stretch of the recording at 16 kHz, with zeros past its ends."""
    count = max(1, math.ceil(round((end - start) / EMBEDDING_STEP_S, 6)))

    def read(first: int, stop: int) -> np.ndarray:
        return samples(start + first * EMBEDDING_STEP_S, start + stop * EMBEDDING_STEP_S)

    arrays: list[Any] = []
    model = load_model("encoder", "capt", device)
    calls = ((model, batch) for batch in _batches(read, count, _BATCH[device]))
    for pieces in shared(_encoded, calls, end - start, _TOGETHER, are_large=True, in_threads=True):
        for first, stop, outputs in pieces:
            arrays = arrays or [_empty(count, stop - first, output) for output in outputs]
            for array, output in zip(arrays, outputs, strict=True):
                rate = len(output) // (stop - first)
                array[rate * first : rate * stop] = output
    return Frames(start, *arrays)


def _encoded(model: Model, batch: list[_Piece]) -> list[tuple[int, int, list[np.ndarray]]]:
    """Each piece's rows, and its outputs without the context."""
    outputs = model.run(samples=np.stack([sound for _, _, sound in batch]))
    rates = [output.shape[1] // outputs[-1].shape[1] for output in outputs]

    def kept(number: int, rows: int) -> list[np.ndarray]:
        return [
            output[number, rate * _CONTEXT : rate * (_CONTEXT + rows)].astype(np.float16)
            for output, rate in zip(outputs, rates, strict=True)
        ]

    return [(first, stop, kept(n, stop - first)) for n, (first, stop, _) in enumerate(batch)]


def _empty(count: int, rows: int, output: np.ndarray) -> Rows:
    """For `count` rows of 20 ms, of which `output` holds `rows`."""
    if count > _MOST_IN_MEMORY and output.ndim > 1:
        return DiskArray(output.shape[1:], np.float16)
    return np.empty((count * len(output) // rows, *output.shape[1:]), np.float16)


def _batches(read: _Read, count: int, size: int) -> Iterator[list[_Piece]]:
    waiting: dict[int, list[_Piece]] = defaultdict(list)
    for first, stop in _cuts(read, count):
        rows = math.ceil((stop - first + 2 * _CONTEXT) / _BLOCK) * _BLOCK
        sound = read(first - _CONTEXT, first - _CONTEXT + rows)
        waiting[rows].append((first, stop, sound / (np.abs(sound).max() or 1)))
        if len(waiting[rows]) == size:
            yield waiting.pop(rows)
    yield from waiting.values()


def _cuts(read: _Read, count: int) -> Iterator[tuple[int, int]]:
    """Cut where the sound is quietest, so that few words are split."""
    first = 0
    while count - first > _LONGEST_PIECE:
        low = first + _SHORTEST_PIECE
        high = min(first + _LONGEST_PIECE, count - _SHORTEST_LAST_PIECE)
        power = read(low, high).reshape(high - low, -1).var(axis=1)
        stop = low + int(np.convolve(power, np.ones(_QUIET), "valid").argmin()) + _QUIET // 2
        yield first, stop
        first = stop
    yield first, count
