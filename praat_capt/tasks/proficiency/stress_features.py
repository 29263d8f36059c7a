"""What the stress model reads of a word: how its syllables sound, and not which they should be."""

from collections.abc import Sequence

import numpy as np

from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.inference import segments
from praat_capt.inference.frames import EMBEDDING_STEP_S, STEP_S, VOWEL_COLUMNS
from praat_capt.recording import Recording
from praat_capt.transcription import Phone

FEATURES = "encoder-syllables"

_PAUSE_S = 0.1


def syllable_features(recording: Recording, phones: Sequence[Phone], pause_s: float) -> np.ndarray:
    """(vowels, width) for the phones of one word, which a pause of `pause_s` follows."""
    frames, vowels = recording.frames, [phone for phone in phones if phone.kind == "vowel"]
    starts, ends = segments.edges(vowels, frames.start)
    sound = segments.at_points(frames.vowel_embeddings, starts, ends, EMBEDDING_STEP_S)
    order = np.arange(len(vowels))
    columns = (
        segments.log_durations(starts, ends),
        _weight(recording, phones, starts, ends),
        _pitch(recording, starts, ends),
        np.c_[order == 0, order == order[-1], np.full(len(vowels), pause_s > _PAUSE_S)],
        sound[:, 1:-1].mean(axis=1),
    )
    return np.column_stack(columns).astype(np.float32)


def _weight(
    recording: Recording, phones: Sequence[Phone], starts: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """How loud each vowel is, and how long and loud its whole syllable.

    An aligner that expects a schwa makes the vowel too short, which the syllable makes up for.
    """
    frames = recording.frames
    word_starts, word_ends = segments.edges(phones, 0)
    rows = frames.rows(word_starts[0], word_ends[-1])
    origin, count = rows.start * STEP_S, rows.stop - rows.start
    samples = recording.samples(frames.start + origin, frames.start + rows.stop * STEP_S)
    blocks = samples.reshape(count, round(STEP_S * SAMPLING_RATE))
    vocalic = np.exp(frames.log_posteriors[rows, VOWEL_COLUMNS].astype(float)).sum(axis=1)
    voiced = ~np.isnan(
        recording.pitch.at(frames.start + origin + (np.arange(count) + 0.5) * STEP_S)
    )
    points = segments.point_rows(starts - origin, ends - origin, STEP_S, count)
    # As it is, and with the highs emphasised, which vocal effort raises most.
    power = np.c_[blocks.var(axis=1), np.diff(blocks).var(axis=1)] + 1e-20
    power = (power / power[points].max(axis=(0, 1))).clip(1e-3, 2)
    loud = np.sqrt(power) * np.maximum(vocalic, voiced)[:, None]
    amounts = np.c_[np.ones(count), vocalic, voiced, loud, loud**2]
    firsts = np.r_[0, np.round(((ends[:-1] + starts[1:]) / 2 - origin) / STEP_S)].astype(int)
    syllables = np.add.reduceat(amounts, firsts.clip(0, count - 1))
    thirds = power[points].reshape(len(starts), 3, -1, 2).mean(axis=2).reshape(len(starts), -1)
    return np.c_[np.log10(thirds), np.log(syllables + 0.3)]


def _pitch(recording: Recording, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Thirds of an octave from the word's median at each point, and the share that is voiced."""
    times = recording.frames.start + np.linspace(starts, ends, 2 * segments.POINTS + 1)[1::2].T
    height = 3 * np.log2(recording.pitch.at(times))
    voiced = ~np.isnan(height)
    if voiced.any():
        height -= np.median(height[voiced])
        height = np.interp(times, times[voiced], height[voiced]).clip(-2, 2)
    return np.c_[np.nan_to_num(height), voiced.mean(axis=1)]
