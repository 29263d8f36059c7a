"""What the `capt` consonant model reads: how well each consonant fits, and how likely it was."""

import functools
from collections.abc import Iterable, Sequence

import numpy as np

from praat_capt.inference import hypotheses
from praat_capt.inference.frames import Frames
from praat_capt.inference.hypotheses import HYPOTHESES
from praat_capt.languages.english.confusions import prior_odds
from praat_capt.languages.norms import Evidence, Norm
from praat_capt.phones import VOWELS
from praat_capt.transcription import Phone

FEATURES = "encoder-consonant"
LABELS = tuple(name for name in HYPOTHESES if name not in VOWELS)

_COLUMNS = [HYPOTHESES.index(label) for label in LABELS]
_SCALE = 10
_DOUBT_WEIGHT = 0.7


def fits(frames: Frames, phones: Sequence[Phone], indices: Iterable[int]) -> np.ndarray:
    """(consonants, LABELS): 0 for the best, and ever more slowly less for the others."""
    places = [hypotheses.place_of(frames, phones, index) for index in indices]
    scores = hypotheses.compare(frames, places)[:, _COLUMNS]
    return -np.log1p((scores.max(axis=1, keepdims=True) - scores) / _SCALE)


def consonant_features(
    frames: Frames, phones: Sequence[Phone], evidence: dict[int, Evidence | None]
) -> np.ndarray:
    """(consonants, 2 * LABELS), for the phones with these indices: fits, then log priors."""
    priors = np.zeros((len(evidence), len(LABELS)), np.float32)
    for row, (index, own) in zip(priors, evidence.items(), strict=True):
        # With no text, the phone that was recognised stands in for a target.
        if target := phones[index].target:
            own = own or Evidence(Norm(target, frozenset([target])))
            logs, is_right = _log_priors(own.norm)
            row += logs - is_right * _DOUBT_WEIGHT * own.doubt
    return np.column_stack([fits(frames, phones, evidence), priors])


def likelihoods(
    features: np.ndarray, labels: Sequence[str], probabilities: np.ndarray
) -> dict[str, float]:
    """A model's answer without the priors that it was given. A user's own label had none."""
    priors = dict(zip(LABELS, np.exp(features[len(LABELS) :]).tolist(), strict=True))
    return {x: p / priors.get(x, 1) for x, p in zip(labels, probabilities.tolist(), strict=True)}


@functools.lru_cache(maxsize=4096)
def _log_priors(norm: Norm) -> tuple[np.ndarray, np.ndarray]:
    logs = np.log([prior_odds(norm, label) for label in LABELS])
    return logs, np.isin(LABELS, list(norm.right))
