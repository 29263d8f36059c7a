"""The phones of a sound, with no text to go by."""

from itertools import pairwise

import numpy as np

from praat_capt.alignment.evidence import ANY, SILENCE, Stretch
from praat_capt.inference.frames import CLASSES
from praat_capt.intervals import Interval
from praat_capt.phones import spell
from praat_capt.recording import Recording
from praat_capt.textgrid import transcribe
from praat_capt.transcription import Transcription

_SWITCH_COST = 1.5
_BLOCK = 6000
"""Rows scored at a time."""


def recognise(recording: Recording) -> Transcription:
    """The phones that are heard, with no words. Silence, noise and music have none."""
    frames = recording.frames
    stretch = Stretch.without_long_pauses(frames, frames.rows(recording.start, recording.end))
    phones = []
    for column, first, last in heard(stretch):
        start, end = stretch.times(first, last)
        phones.append(Interval(start, min(end, recording.end), spell(CLASSES[column], "arpabet")))
    return transcribe(phones, source="recognised")


def heard(stretch: Stretch) -> list[tuple[int, int, int]]:
    """The class, first position and end of each phone: a Viterbi pass where any may follow any."""
    scores = np.zeros(ANY, np.float32)
    began = np.zeros(ANY, np.int64)
    # For each place where a phone may end, the best class to end there and where that began.
    best_ending: dict[int, tuple[int, int]] = {}
    best = 0
    for offset in range(0, len(stretch), _BLOCK):
        block = stretch[offset : offset + _BLOCK]
        edges = _possible_edges(block)
        pieces = np.add.reduceat(block.scores[:, :ANY], edges[:-1])
        switches = np.minimum(block.boundary_scores[edges[:-1]] - _SWITCH_COST, 0)
        spans = pairwise((edges + offset).tolist())
        for (first, last), piece, switch in zip(spans, pieces, switches, strict=True):
            scores -= scores[best]
            began[scores < switch] = first
            scores = np.maximum(scores, switch) + piece
            best = int(scores.argmax())
            best_ending[last] = best, int(began[best])
    phones, end = [], len(stretch)
    while end:
        column, start = best_ending[end]
        phones.append((column, start, end))
        end = start
    return [phone for phone in reversed(phones) if phone[0] != SILENCE]


def _possible_edges(block: Stretch) -> np.ndarray:
    """Where the likeliest class changes or a boundary is likely: a fifth of the rows."""
    likeliest = block.scores[:, :ANY].argmax(axis=1)
    inner = (likeliest[1:] != likeliest[:-1]) | (block.boundary_scores[1:] > -1)
    return np.flatnonzero(np.concatenate([[True], inner, [True]]))
