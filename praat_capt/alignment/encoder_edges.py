"""Where the encoder takes each phone to start and end, which is not on the landmarks.

It learned an aligner's boundaries, and the models that read its frames learned to expect those.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from praat_capt.alignment.evidence import ANY, Stretch
from praat_capt.inference.frames import CLASSES, STEP_S, Frames
from praat_capt.transcription import Phone

_REACH, _REACH_INTO_PAUSE = 3, 10
_ROWS = np.arange(-_REACH, _REACH_INTO_PAUSE + 1)
"""Counted outwards from the phone."""
_COST, _COST_AT_PAUSE = 0.2, 0.06
_SHORTEST_S = 0.03
_BLOCK_S = 60
_COLUMNS = {label: column for column, label in enumerate(CLASSES)}


def with_encoder_edges(frames: Frames, phones: Sequence[Phone]) -> Iterator[Phone]:
    for _, group in groupby(phones, lambda phone: phone.start // _BLOCK_S):
        block = list(group)
        margin = _REACH_INTO_PAUSE * STEP_S
        rows = frames.rows(block[0].start - margin, block[-1].end + margin)
        stretch = Stretch(frames, np.arange(rows.start, rows.stop))
        shifts = np.column_stack([_shifts(stretch, block, outwards) for outwards in (-1, 1)])
        lacking = _SHORTEST_S - np.diff(shifts)[:, 0] - [phone.duration for phone in block]
        # A faint phone beside a pause grows into that, and not over its neighbour.
        earlier = np.array([(1 + bool(phone.after) - bool(phone.before)) / 2 for phone in block])
        shifts += lacking.clip(min=0)[:, None] * np.c_[-earlier, 1 - earlier]
        for phone, (start, end) in zip(block, shifts.tolist(), strict=True):
            yield replace(phone, encoder_shifts=(start, end)) if phone.target in _COLUMNS else phone


def _shifts(stretch: Stretch, phones: Sequence[Phone], outwards: int) -> np.ndarray:
    """The seconds from each phone's start (-1) or end (1) to the best row for it nearby."""
    edges = np.array([phone.end if outwards > 0 else phone.start for phone in phones])
    beside = [phone.after if outwards > 0 else phone.before for phone in phones]
    own = np.array([[_COLUMNS.get(phone.target, ANY)] for phone in phones])
    other = np.array([[_COLUMNS.get(target, ANY)] for target in beside])
    places = (edges[:, None] - stretch.frames.start) / STEP_S - stretch.rows[0]
    rows = (np.rint(places.round(4)).astype(int) + outwards * _ROWS).clip(0, len(stretch))
    taken = (rows - (outwards > 0)).clip(0, len(stretch) - 1)  # by the phone, with that edge
    gains = (stretch.scores[taken, own] - stretch.scores[taken, other]).cumsum(axis=1)
    gains += np.append(stretch.boundary_scores, [0.0])[rows]
    gains -= np.where(other == ANY, _COST_AT_PAUSE, _COST) * abs(rows - places)
    gains[(other != ANY) & (_ROWS > _REACH)] = -np.inf
    best = np.take_along_axis(rows, gains.argmax(axis=1)[:, None], axis=1)
    return (best - places)[:, 0] * STEP_S
