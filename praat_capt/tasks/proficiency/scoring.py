"""Run a scorer on the phones of one utterance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from praat_capt.inference import segments
from praat_capt.inference.frames import CLASSES, EMBEDDING_STEP_S, STEP_S, Frames
from praat_capt.inference.models import Model
from praat_capt.intervals import Interval
from praat_capt.tasks.proficiency.measures import measures
from praat_capt.transcription import Phone

FEATURES = "encoder-lower-phones"
UTTERANCE_FEATURES = "encoder-utterance"

COLUMNS = {label: column for column, label in enumerate(CLASSES) if column}
"""The phones that can be scored."""

_MOST_PHONES = 400  # attention's cost grows with their square


@dataclass(frozen=True)
class Scores:
    """The first three have a value per phone, which for a word is the same on all its phones."""

    phones: np.ndarray
    words: np.ndarray
    word_errors: np.ndarray
    utterance: np.ndarray
    """Total, accuracy, fluency and prosody, as the experts would give them."""
    measures: np.ndarray


def score(model: Model, frames: Frames, phones: Sequence[Phone], has_targets: bool) -> Scores:
    parts = [phones[n : n + _MOST_PHONES] for n in range(0, len(phones), _MOST_PHONES)]
    inputs = (scorer_inputs(frames, part, has_targets) for part in parts)
    outputs = [(*model.run(**part), part["measures"]) for part in inputs]
    *per_phone, utterances, measured = zip(*outputs, strict=True)
    weights = [len(part) for part in parts]
    overall, mean_measures = (np.average(x, 0, weights) for x in (utterances, measured))
    phone_scores, word_scores, word_errors = map(np.concatenate, per_phone)
    return Scores(phone_scores, word_scores, word_errors, overall, mean_measures)


def scorer_inputs(
    frames: Frames, phones: Sequence[Phone], has_targets: bool
) -> dict[str, np.ndarray]:
    starts, ends = segments.edges(phones, frames.start)
    in_word = np.array([-1 if phone.word is None else phone.word for phone in phones])
    words = np.cumsum((np.diff(in_word, prepend=-1) != 0) | (in_word < 0), dtype=np.int64)
    posteriors = segments.at_points(frames.log_posteriors, starts, ends, STEP_S)
    targets = np.array([COLUMNS[phone.target] for phone in phones], np.int64)
    return {
        "embeddings": segments.at_points(frames.vowel_embeddings, starts, ends, EMBEDDING_STEP_S),
        "log_posteriors": posteriors,
        "targets": targets,
        "timing": segments.timing(starts, ends, words if in_word.max() >= 0 else None, has_targets),
        "words": words,
        "measures": measures(frames, starts, ends, targets, posteriors, has_targets),
    }


def utterance_features(frames: Frames, phones: Sequence[Phone], scores: Scores) -> np.ndarray:
    """The scores and the mean embedding: what a user's own levels are learnt from."""
    starts, ends = segments.edges(phones, frames.start)
    sound = segments.at_points(frames.score_embeddings, starts, ends, EMBEDDING_STEP_S)
    return np.r_[scores.utterance, sound.mean(axis=(0, 1))].astype(np.float32)


def speech_share(frames: Frames, spans: Sequence[Interval]) -> float:
    """How much of some stretches is speech, and not silence, noise or music."""
    return float(speech_shares(frames, spans).mean())


def speech_shares(frames: Frames, spans: Sequence[Interval]) -> np.ndarray:
    """The same for each."""
    starts, ends = segments.edges(spans, frames.start)
    silence = segments.at_points(frames.log_posteriors, starts, ends, STEP_S)[..., 0]
    return 1 - np.exp(silence).mean(axis=1)
