"""What the models of Kobayashi and Wilson read: an utterance's MFCCs and f0, in short segments."""

from functools import partial
from typing import Any

import numpy as np

from praat_capt.acoustics.mfcc import STEP_S, mfcc
from praat_capt.intervals import Interval
from praat_capt.recording import Recording

SEGMENT_LENGTHS_S = (0.1, 1.0, 2.0)


def feature_set(segment_s: float) -> str:
    return f"mfcc-f0-{segment_s:g}s"


def segments(
    recording: Recording, utterance: Interval, _: dict[str, Any], *, segment_s: float
) -> list[np.ndarray]:
    """One (10 ms rows, 14) array per whole segment, with an f0 of 0 where there is no voice.

    An utterance that is shorter than a segment gives a single short one.
    """
    cepstra = mfcc(recording.samples(utterance.start, utterance.end))
    f0 = recording.pitch.at(utterance.start + (np.arange(len(cepstra)) + 0.5) * STEP_S)
    rows = np.column_stack([cepstra, np.nan_to_num(f0)]).astype(np.float32)
    length = min(round(segment_s / STEP_S), len(rows))
    return list(rows[: len(rows) // length * length].reshape(-1, length, rows.shape[1]))


FEATURE_SETS = {feature_set(s): partial(segments, segment_s=s) for s in SEGMENT_LENGTHS_S}
