"""How far the encoder's posteriors are from all that natives may say for a phone."""

import functools
from collections.abc import Sequence

import numpy as np

from praat_capt.inference import segments
from praat_capt.inference.frames import CLASSES, STEP_S, STRICT_CLASSES, Frames
from praat_capt.languages.norms import Evidence, Norm
from praat_capt.transcription import Phone

_LEAST_SHARE = np.exp(-6)
_BLOCK = 500


def evidence_of(
    frames: Frames, phones: Sequence[Phone], norms: Sequence[Norm | None]
) -> list[Evidence | None]:
    found: list[Evidence | None] = []
    for first in range(0, len(phones), _BLOCK):
        block = slice(first, first + _BLOCK)
        pairs = zip(norms[block], _doubts(frames, phones[block], norms[block]), strict=True)
        found += (Evidence(norm, *doubts) if norm else None for norm, doubts in pairs)
    return found


def _doubts(
    frames: Frames, phones: Sequence[Phone], norms: Sequence[Norm | None]
) -> list[list[float]]:
    edges = segments.edges(phones, frames.start)
    is_right = np.array([_columns(norm.right if norm else frozenset()) for norm in norms])[:, None]
    lenient, strict = (
        np.exp(segments.at_points(rows, *edges, STEP_S))
        for rows in (frames.log_posteriors, frames.strict_log_posteriors)
    )
    shares = (
        (lenient * is_right[..., : len(CLASSES)]).sum(axis=2).max(axis=1),
        (strict * is_right).sum(axis=2)[:, 1:-1].mean(axis=1),
    )
    return (-np.log(np.column_stack(shares).clip(_LEAST_SHARE, 1))).tolist()


@functools.lru_cache(maxsize=1024)
def _columns(labels: frozenset[str]) -> np.ndarray:
    return np.isin(STRICT_CLASSES, list(labels))
