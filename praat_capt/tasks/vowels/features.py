"""What the models read of a vowel: `capt`, and those of Vicario (2020). NaN is not measured."""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from praat_capt.acoustics import scales
from praat_capt.acoustics.formants import PERCENTS, Track
from praat_capt.acoustics.mfcc import STEP_S, deltas, mfcc
from praat_capt.inference import segments
from praat_capt.inference.frames import CONSONANTS, EMBEDDING_STEP_S, VOWEL_COLUMNS, VOWELS
from praat_capt.inference.frames import STEP_S as POSTERIOR_STEP_S
from praat_capt.recording import Recording
from praat_capt.tasks.vowels.records import Vowel
from praat_capt.transcription import Phone, Transcription

WITH_STRICT = "encoder-vowel-strict"

_POINTS = [PERCENTS.index(percent) for percent in (10, 50, 75)]
_MIDDLE = PERCENTS.index(50)
_BARK_PAIRS = ([1, 2, 3, 4, 4], [0, 1, 2, 2, 3])  # F1-F0, F2-F1, F3-F2, F4-F2, F4-F3
_CONTEXTS = {label: column for column, label in enumerate(("", *VOWELS, *CONSONANTS))}

_HIGHEST_MALE_F0 = 160
_TYPICAL_HZ = {"m": (480, 1550, 2410), "f": (580, 1840, 2810)}
_TYPICAL_SD_HZ = {"m": (140, 370, 330), "f": (170, 430, 370)}
"""F1 to F3 at the midpoint, over a speaker's vowels: the mean of the LibriSpeech training set."""
_TYPICAL_TOKENS = 10
"""How many of a speaker's own vowels weigh as much as the typical values."""

_LEAST_SHARE = 1e-3

_LONGEST_NEIGHBOUR_S = 0.12
_PAUSE_S = 0.05


def encoder_vowel(
    recording: Recording, _: Transcription, phones: Sequence[Phone], _settings: dict[str, Any]
) -> list[np.ndarray]:
    """The encoder's frames across the vowel, and its duration."""
    if not phones:
        return []
    frames = recording.frames
    starts, ends = segments.edges(phones, frames.start)
    sound = segments.at_points(frames.vowel_embeddings, starts, ends, EMBEDDING_STEP_S)
    durations = segments.log_durations(starts, ends)
    return list(np.column_stack([sound.reshape(len(phones), -1), durations]))


def with_strict_posteriors(
    recording: Recording, said: Transcription, phones: Sequence[Phone], settings: dict[str, Any]
) -> list[np.ndarray]:
    """The same, and each vowel's mean log share of the strict posteriors, away from the edges."""
    if not phones:
        return []
    edges = segments.edges(phones, recording.frames.start)
    rows = recording.frames.strict_log_posteriors
    logs = segments.at_points(rows, *edges, POSTERIOR_STEP_S)[:, 1:-1, VOWEL_COLUMNS]
    shares = np.exp(logs - logs.max(axis=2, keepdims=True))
    opinions = np.log(shares / shares.sum(axis=2, keepdims=True) + _LEAST_SHARE).mean(axis=1)
    return list(np.column_stack([encoder_vowel(recording, said, phones, settings), opinions]))


def phonological(
    vowels: Sequence[Vowel], tracks: Sequence[Track], sex: str | None, _: dict[str, Any]
) -> list[np.ndarray]:
    """The thesis's PHONO vector: three points of the formants, Bark differences, and context."""
    points, constants = _speaker_features(vowels, tracks, sex)
    differences = points[:, _MIDDLE, -len(_BARK_PAIRS[0]) :]
    ends = np.array([track.hz[_POINTS[::2], :2] for track in tracks])
    parts = [
        points[:, _POINTS, : -differences.shape[1]].reshape(len(vowels), -1),
        differences,
        np.where(np.isnan(differences), np.nan, differences < scales.CRITICAL_BARK),
        ends[:, 1] - ends[:, 0],
        constants,
    ]
    return list(np.hstack(parts, dtype=np.float32))


def phonological_tracks(
    vowels: Sequence[Vowel], tracks: Sequence[Track], sex: str | None, _: dict[str, Any]
) -> list[np.ndarray]:
    """(points, features): the same measures all along the vowel."""
    points, constants = _speaker_features(vowels, tracks, sex)
    repeated = np.repeat(constants[:, None], len(PERCENTS), axis=1)
    return list(np.concatenate([points, repeated], axis=2, dtype=np.float32))


def mfcc_frames(
    recording: Recording, transcription: Transcription, phones: Sequence[Phone], _: dict[str, Any]
) -> list[np.ndarray]:
    """(10 ms rows, 25), from the start of the phone before to the end of the phone after."""
    return [rows for rows, _ in _mfccs_in_context(recording, transcription, phones)]


def mfcc_means(
    recording: Recording, transcription: Transcription, phones: Sequence[Phone], _: dict[str, Any]
) -> list[np.ndarray]:
    """The same rows as one vector: their means over each neighbour and each third of the vowel."""
    vectors = []
    for rows, (first, last) in _mfccs_in_context(recording, transcription, phones):
        edges = np.rint([0, *np.linspace(first, last, 4), len(rows)]).astype(int)
        starts = np.minimum(edges[:-1], len(rows) - 1)
        parts = (
            rows[start : max(end, start + 1)] for start, end in zip(starts, edges[1:], strict=True)
        )
        vectors.append(np.concatenate([part.mean(axis=0) for part in parts]))
    return vectors


FEATURE_SETS = {
    "encoder-vowel": encoder_vowel,
    WITH_STRICT: with_strict_posteriors,
    "mfcc-frames": mfcc_frames,
    "mfcc-means": mfcc_means,
}
SPEAKER_FEATURE_SETS = {"phono": phonological, "phono-tracks": phonological_tracks}


def _speaker_features(
    vowels: Sequence[Vowel], tracks: Sequence[Track], sex: str | None
) -> tuple[np.ndarray, np.ndarray]:
    """What changes through a vowel, as (vowels, points, features), and what does not."""
    f0 = np.array([vowel.f0 for vowel in vowels], float)
    usual_f0 = np.nan if np.isnan(f0).all() else np.nanmedian(f0)
    f0 = np.nan_to_num(f0, nan=usual_f0)
    if sex not in _TYPICAL_HZ:
        sex = "m" if usual_f0 < _HIGHEST_MALE_F0 else "f"
    hz = np.array([track.hz for track in tracks])
    barks = scales.corrected_bark(np.insert(hz, 0, f0[:, None], axis=2))
    points = [
        _lobanov(hz[..., :3], sex),
        barks[..., 1:],
        np.log([track.bandwidths_hz for track in tracks]),
        barks[..., _BARK_PAIRS[0]] - barks[..., _BARK_PAIRS[1]],
    ]
    durations = [vowel.end - vowel.start for vowel in vowels]
    constants = [np.log(durations), barks[:, 0, 0], np.full(len(vowels), sex == "f")]
    context = _one_hot([v.before for v in vowels]), _one_hot([v.after for v in vowels])
    return np.concatenate(points, axis=2), np.column_stack([*constants, *context])


def _lobanov(hz: np.ndarray, sex: str) -> np.ndarray:
    """Z-scores over the speaker's vowels. With few of them, it leans on a typical speaker's."""
    middles = hz[:, _MIDDLE]
    weight = (~np.isnan(middles)).sum(axis=0) + _TYPICAL_TOKENS
    mean = (np.nansum(middles, axis=0) + _TYPICAL_TOKENS * np.array(_TYPICAL_HZ[sex])) / weight
    squares = np.nansum((middles - mean) ** 2, axis=0)
    return (hz - mean) / np.sqrt(
        (squares + _TYPICAL_TOKENS * np.square(_TYPICAL_SD_HZ[sex])) / weight
    )


def _one_hot(labels: Sequence[str]) -> np.ndarray:
    # Another language's phones share the English columns, by a hash that never changes.
    columns = [
        _CONTEXTS.get(label, zlib.crc32(label.encode()) % len(_CONTEXTS)) for label in labels
    ]
    return np.eye(len(_CONTEXTS))[columns]


def _mfccs_in_context(
    recording: Recording, transcription: Transcription, phones: Sequence[Phone]
) -> list[tuple[np.ndarray, tuple[float, float]]]:
    """Each vowel's rows, and the rows at which the vowel itself starts and ends."""
    starts = np.array([phone.start for phone in transcription.phones])
    results = []
    for phone in phones:
        index = int(np.searchsorted(starts, phone.middle)) - 1
        lead = _neighbour_s(transcription, index - 1, phone.before)
        trail = _neighbour_s(transcription, index + 1, phone.after)
        rows = mfcc(recording.samples(phone.start - lead, phone.end + trail))
        vowel = lead / STEP_S, (lead + phone.duration) / STEP_S
        results.append((np.hstack([rows, deltas(rows[:, 1:])]), vowel))
    return results


def _neighbour_s(transcription: Transcription, index: int, target: str) -> float:
    if not target or not 0 <= index < len(transcription.phones):
        return _PAUSE_S
    return min(transcription.phones[index].duration, _LONGEST_NEIGHBOUR_S)
