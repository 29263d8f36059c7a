"""Rated readings: the learners', natives' that count as perfect, and natives' of a wrong text."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.random import Generator

from praat_capt import alignment
from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.errors import CaptError
from praat_capt.inference.frames import CLASSES
from praat_capt.phones import CONSONANTS, VOWELS
from praat_capt.recording import Recording
from praat_capt.tasks.proficiency.records import UTTERANCE_SCORES
from praat_capt.transcription import Phone, Transcription
from recipes.corpora.layouts import paired
from recipes.corpora.manifest import CorpusRecording, read_manifest, samples_of
from recipes.corpora.recordings import Studio, placed, recording_of
from recipes.encoder.clips import NATIVE_SCORE
from recipes.encoder.edits import DISTINCT, UTTERANCE_LOSS
from recipes.prosody.corpora import NATIVE_ACCENTS, VOICES, mixed

_VARIED_COPIES = 2
_NATIVES = {"natives": 700, "american": 600, "other-native": 600, "hillenbrand": 150}
_LENGTHS = (1, 2, 4, 6, 8, 12, 20)
"""In words."""
_PERFECT, _WRONG_PHONE = (2.0, 10.0, 10.0), 0.1


@dataclass(frozen=True)
class Reading:
    item: CorpusRecording
    group: str
    recording: Recording
    phones: Sequence[Phone]
    utterance: np.ndarray
    ratings: np.ndarray | None
    """Each phone's score and its word's total and accuracy, or NaN. None where there is no text."""


def learners(prepared: Path) -> Iterator[Reading]:
    studio = Studio(0)
    for item in read_manifest(prepared, "speechocean762", "train", "validation"):
        samples = samples_of(item)
        scores = np.array([item.scores[name] for name in UTTERANCE_SCORES])
        for copy in range(1 + _VARIED_COPIES):
            recording = recording_of(studio.varied(samples) if copy else samples)
            group = "varied learners" if copy else "learners"
            with contextlib.suppress(CaptError):
                said = alignment.align(recording, item.text)
                phones = _moved(said, studio.rng) if copy == 1 else placed(recording, said).phones
                yield Reading(item, group, recording, phones, scores, _ratings(item, said))
            if phones := alignment.recognise(recording).phones:
                yield Reading(item, group, recording, phones, scores, None)


def natives(prepared: Path) -> Iterator[Reading]:
    studio, scores = Studio(1), np.full(len(UTTERANCE_SCORES), NATIVE_SCORE)
    rng = studio.rng
    # The volunteers' validation speakers are here too, as no others have their accents.
    voices = [x for name in VOICES for x in read_manifest(prepared, name, "train", "validation")]
    corpora = {name: read_manifest(prepared, name, "train") for name in ("natives", "hillenbrand")}
    corpora |= {name: mixed((x for x in voices if x.accent == name), 12) for name in NATIVE_ACCENTS}
    corpora = {name: [x for x in items if x.aligned] for name, items in corpora.items()}
    supply = [word.text for item in corpora["natives"] for word in item.words]
    for name, count in _NATIVES.items():
        for number in rng.integers(len(corpora[name]), size=count):
            item, samples = _some_words(corpora[name][number], rng)
            recording = recording_of(
                studio.varied(samples, 0.88, 1.2) if rng.random() < 0.7 else samples
            )
            if phones := alignment.recognise(recording).phones:
                yield Reading(item, "natives", recording, phones, scores, None)
            with contextlib.suppress(CaptError):
                said = alignment.align(recording, item.text)
                phones = _moved(said, rng) if rng.random() < 0.4 else placed(recording, said).phones
                right = Reading(item, "natives", recording, phones, scores, _ratings(item, said))
                yield right
                yield (
                    _with_wrong_phones(right, rng)
                    if rng.random() < 0.5
                    else _with_wrong_words(right, supply, rng)
                )


def _some_words(item: CorpusRecording, rng: Generator) -> tuple[CorpusRecording, np.ndarray]:
    count, samples = rng.choice(_LENGTHS), samples_of(item)
    if count >= len(item.words):
        return item, np.pad(samples, SAMPLING_RATE // 10)
    first = rng.integers(len(item.words) - count + 1)
    words = item.words[first : first + count]
    start, end = (round(time * SAMPLING_RATE) for time in (words[0].edges[0], words[-1].edges[-1]))
    return replace(item, words=words), np.pad(samples[start:end], SAMPLING_RATE // 10)


def _moved(said: Transcription, rng: Generator) -> tuple[Phone, ...]:
    """As another aligner might place them, now and then with no word tier."""
    shifts = rng.normal(0, rng.choice([0.005, 0.01, 0.018]), len(said.phones) + 1)
    has_words = rng.random() > 0.15
    return tuple(
        replace(phone, encoder_shifts=(start, end), word=phone.word if has_words else None)
        for phone, start, end in zip(said.phones, shifts, shifts[1:], strict=False)
    )


def _ratings(item: CorpusRecording, said: Transcription) -> np.ndarray:
    """The aligner may choose another of a word's pronunciations than the one that was rated."""
    if "total" not in item.scores:
        return np.tile(_PERFECT, (len(said.phones), 1))
    ratings = np.full((len(said.phones), 3), np.nan)
    for rated, found in paired([w.text for w in item.words], [w.label.lower() for w in said.words]):
        word = item.words[rated]
        rows = [n for n, phone in enumerate(said.phones) if phone.word == found]
        ratings[rows, 1:] = word.scores["total"], word.scores["accuracy"]
        labels = word.phones, [said.phones[n].label for n in rows]
        for theirs, ours in paired(*([x.rstrip("012") for x in own] for own in labels)):
            ratings[rows[ours], 0] = word.phone_scores[theirs]
    return ratings


def _with_wrong_phones(right: Reading, rng: Generator) -> Reading:
    phones = list(right.phones)
    for n in rng.integers(len(phones), size=1 + len(phones) // 20):
        others = VOWELS if phones[n].kind == "vowel" else CONSONANTS
        phones[n] = replace(phones[n], target=str(rng.choice(others)))
    changed = {
        new.word for old, new in zip(right.phones, phones, strict=True) if old.target != new.target
    }
    return _misread(right, phones, changed)


def _with_wrong_words(right: Reading, supply: Sequence[str], rng: Generator) -> Reading:
    share, words = rng.choice([0.1, 0.25, 0.5, 0.9]), [word.text for word in right.item.words]
    for n in rng.choice(len(words), max(1, round(share * len(words))), replace=False):
        words[n] = supply[int(rng.integers(len(supply)))]
    said = placed(right.recording, alignment.align(right.recording, " ".join(words)))
    spoken = {word.text for word in right.item.words}
    changed = {n for n, word in enumerate(said.words) if word.label not in spoken}
    return _misread(right, said.phones, changed)


def _misread(
    right: Reading, phones: Sequence[Phone], changed: set[int] | set[int | None]
) -> Reading:
    """In the changed words, a phone is wrong where the speaker was saying a distinct one."""
    words = np.array([phone.word for phone in phones])
    said = (
        min(right.phones, key=lambda old: max(old.start - x.middle, x.middle - old.end))
        for x in phones
    )
    wrong = np.array(
        [
            DISTINCT[CLASSES.index(a.target), CLASSES.index(b.target)]
            for a, b in zip(said, phones, strict=True)
        ]
    )
    ratings = np.tile(_PERFECT, (len(phones), 1))
    for word in changed:
        rows = words == word
        ratings[rows & wrong, 0] = _WRONG_PHONE
        ratings[rows, 1:] = 6 - 5 * wrong[rows].mean() if wrong[rows].any() else np.nan
    firsts = np.r_[True, words[1:] != words[:-1]]
    loss = np.nan_to_num(10 - ratings[firsts, 2]).mean() * UTTERANCE_LOSS
    utterance = np.maximum(right.utterance - loss, 0)
    if None in changed:  # with no words, only the phones can be rated
        ratings[:, 1:], utterance = np.nan, utterance * np.nan
    return replace(right, group="misreadings", phones=phones, utterance=utterance, ratings=ratings)
