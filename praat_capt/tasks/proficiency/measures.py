"""An utterance as a few numbers: its pace, its pauses, and how well its phones were heard."""

import numpy as np

from praat_capt.inference import segments
from praat_capt.inference.frames import EMBEDDING_STEP_S, Frames
from praat_capt.phones import VOWELS

COUNT = 26
"""The measures, which a flag precedes and the mean embedding follows."""


def measures(
    frames: Frames,
    starts: np.ndarray,
    ends: np.ndarray,
    targets: np.ndarray,
    log_posteriors: np.ndarray,
    has_targets: bool,
) -> np.ndarray:
    """Times count from the frames' start. `log_posteriors` is (phones, points, classes)."""
    vowels = targets <= len(VOWELS)
    vowels |= not vowels.any()
    span = frames.start + starts[0], frames.start + ends[-1]
    speech_s = (1 - np.exp(frames.log_posteriors[frames.rows(*span), 0].astype(float))).sum() / 100
    sound = frames.vowel_embeddings[frames.rows(*span, EMBEDDING_STEP_S)]
    return np.r_[
        has_targets,
        _pace(starts, ends, vowels),
        _goodness(log_posteriors, targets, vowels),
        np.log1p(max(0, speech_s - (ends - starts).sum()) / 0.1),  # fillers and false starts
        sound.mean(axis=0, dtype=np.float32),
    ].astype(np.float32)


def _pace(starts: np.ndarray, ends: np.ndarray, vowels: np.ndarray) -> list[float]:
    seconds, syllables = max(ends[-1] - starts[0], 0.02), vowels.sum()
    lengths = segments.log_durations(starts, ends)
    gaps = np.r_[0, np.maximum(starts[1:] - ends[:-1], 0)]
    return [
        np.log(min(len(starts), 40)),
        np.log(syllables / seconds),
        np.log(len(starts) / seconds),
        lengths.mean(),
        lengths.std(),
        lengths[vowels].mean(),
        lengths[vowels].std(),
        lengths[vowels].max(),
        gaps.sum() / seconds,
        np.log1p(gaps.max() / 0.1),
        np.log1p(gaps.sum() / 0.1),
        np.log1p(gaps / 0.1).mean(),
        # Between the steps of 10 ms, so that rounding never decides.
        (gaps > 0.085).sum() / syllables,
        (gaps > 0.255).sum() / syllables,
        np.log1p((gaps > 0.255).sum()),
        np.log1p((gaps > 0.605).sum()),
    ]


def _goodness(log_posteriors: np.ndarray, targets: np.ndarray, vowels: np.ndarray) -> list[float]:
    """Goodness of pronunciation (Witt and Young 2000), and the encoder's doubt."""
    wanted = log_posteriors[np.arange(len(targets)), :, targets]
    goodness = np.maximum(wanted, -10).mean(axis=1)
    posteriors = np.exp(log_posteriors)
    return [
        goodness.mean(),
        goodness.std(),
        np.sort(goodness)[len(goodness) // 10],
        (goodness < -3).mean(),
        goodness[vowels].mean(),
        np.exp(wanted).mean(),
        -(posteriors * log_posteriors).sum(axis=2).mean(),
        log_posteriors.max(axis=2).mean(),
        posteriors[..., 0].mean(),
    ]
