"""Real vowels: Hillenbrand's with hand-corrected formants, and running speech labelled by rule."""

import collections
import csv
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from praat_capt.acoustics.formant_previews import preview, spectra_at
from praat_capt.acoustics.formants import FORMANTS, times_in
from praat_capt.recording import Recording
from praat_capt.tasks.vowels.formant_choice import CANDIDATES, FORMANT_WEIGHTS
from praat_capt.tasks.vowels.formant_guide import FormantOdds
from recipes.corpora.manifest import CorpusRecording
from recipes.corpora.speech import transcription
from recipes.formants.fitting import Examples

HILLENBRAND_PERCENTS = (20, 50, 80)

_NUDGES_S = np.array([-0.004, 0, 0.004])
_RUNNING_PERCENTS = (25, 50, 75)
_SHORTEST_S = 0.05
_WELL_PRONOUNCED = 1.8
_SPREAD = np.array([0.2, 0.15, 0.1, 0.09])
"""The SD of log F1 to F4 over one speaker's tokens of a vowel, taken generously."""
_FARTHEST_SDS = 3


def hand_corrected(recordings: Sequence[CorpusRecording]) -> np.ndarray:
    """(Hillenbrand's tokens, HILLENBRAND_PERCENTS, F1 to F4), from tokens.csv. It has no F4."""
    path = Path(recordings[0].audio).parents[1] / "tokens.csv"
    with path.open(encoding="utf-8", newline="") as table:
        rows = {row["file"]: row for row in csv.DictReader(table)}
    names = [f"f{n + 1}_{percent}" for percent in HILLENBRAND_PERCENTS for n in range(FORMANTS)]
    hz = [[rows[item.name].get(name) or "nan" for name in names] for item in recordings]
    return np.array(hz, float).reshape(len(recordings), -1, FORMANTS)


def hillenbrand(recordings: Sequence[CorpusRecording]) -> Examples:
    spectra = [
        spectra_at(
            Recording.open(item.audio).samples,
            np.add.outer(times_in(transcription(item).phones[1], HILLENBRAND_PERCENTS), _NUDGES_S),
        )
        for item in recordings
    ]
    hz = hand_corrected(recordings).reshape(-1, FORMANTS).repeat(len(_NUDGES_S), axis=0)
    return Examples(np.reshape(spectra, (len(hz), -1)), hz)


@dataclass(frozen=True)
class Unlabelled:
    """Frames of vowels. A `quality` is a dictionary vowel and a point in it."""

    spectra: np.ndarray
    speakers: np.ndarray
    qualities: np.ndarray


def running_speech(recordings: Sequence[CorpusRecording], vowels_each: int) -> Unlabelled:
    """About `vowels_each` vowels of each speaker, leaving out any that experts marked down."""
    counts: collections.Counter[str] = collections.Counter()
    spectra, speakers, qualities = [], [], []
    for item in recordings:
        if not item.aligned or counts[item.speaker] >= vowels_each:
            continue
        scores = [s for word in item.words for s in word.phone_scores or [2] * len(word.phones)]
        samples = Recording.open(item.audio).samples
        for phone, score in zip(transcription(item).phones, scores, strict=True):
            if (
                phone.kind == "vowel"
                and phone.duration >= _SHORTEST_S
                and score >= _WELL_PRONOUNCED
            ):
                counts[item.speaker] += 1
                spectra.append(spectra_at(samples, times_in(phone, _RUNNING_PERCENTS)))
                speakers += [item.speaker] * len(_RUNNING_PERCENTS)
                qualities += [f"{phone.target} {percent}" for percent in _RUNNING_PERCENTS]
    return Unlabelled(np.vstack(spectra), np.array(speakers), np.array(qualities))


def label(speech: Unlabelled, guide: Callable[[np.ndarray], FormantOdds]) -> Examples:
    """Take the analysis that suits both an early guide and the speaker's usual form of the vowel.

    The dictionary thus corrects the guide's faults here, and the guide itself never sees a label.
    """
    parts = [_judge(part, guide(part)) for part in np.array_split(speech.spectra, 100)]
    hz, errors, chances = (np.vstack(column) for column in zip(*parts, strict=True))
    rows = np.arange(len(hz))
    first = np.log(hz[rows, (errors @ FORMANT_WEIGHTS).argmin(axis=1)])
    usual = _medians(first, speech.qualities)
    usual += _medians(first - usual, speech.speakers)
    sds = np.nan_to_num(np.abs(np.log(hz) - usual[:, None]) / _SPREAD, nan=2 * _FARTHEST_SDS)
    best = ((np.log(chances + 0.01) - sds**2 / 2) @ [1, 1, 0.7, 0.3]).argmax(axis=1)
    # A formant out of place puts the numbering of those above it in doubt too.
    trusted = np.logical_and.accumulate(sds[rows, best] < _FARTHEST_SDS, axis=1)
    kept = trusted[:, 1]
    return Examples(speech.spectra[kept], np.where(trusted, hz[rows, best], np.nan)[kept])


def _judge(spectra: np.ndarray, opinion: FormantOdds) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    hz = preview(spectra, CANDIDATES)
    return hz, opinion.expected_error(hz), opinion.chance_within(hz, 0.04)


def _medians(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each row's group median."""
    medians = np.empty_like(values)
    for group in set(groups):
        medians[groups == group] = np.nanmedian(values[groups == group], axis=0)
    return medians
