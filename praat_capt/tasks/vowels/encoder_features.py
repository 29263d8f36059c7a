"""What the `capt` vowel model reads: the encoder's frames across the vowel, and its duration."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from praat_capt.inference import segments
from praat_capt.inference.frames import EMBEDDING_STEP_S
from praat_capt.recording import Recording
from praat_capt.transcription import Phone, Transcription


def encoder_vowel(
    recording: Recording, _: Transcription, phones: Sequence[Phone], _settings: dict[str, Any]
) -> list[np.ndarray]:
    if not phones:
        return []
    frames = recording.frames
    starts, ends = segments.edges(phones, frames.start)
    sound = segments.at_points(frames.vowel_embeddings, starts, ends, EMBEDDING_STEP_S)
    durations = segments.log_durations(starts, ends)
    return list(np.column_stack([sound.reshape(len(phones), -1), durations]))


FEATURE_SETS = {"encoder-vowel": encoder_vowel}
