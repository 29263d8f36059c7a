"""The prepared corpora as clips. Test speakers are never loaded."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from praat_capt.inference.frames import CLASSES
from praat_capt.recording import Recording
from praat_capt.tasks.proficiency.records import UTTERANCE_SCORES
from recipes.corpora.manifest import CorpusRecording, read_manifest
from recipes.corpora.speech import transcription
from recipes.encoder.clips import NATIVE_SCORE, SEGMENT, Clip, pause
from recipes.encoder.edits import with_loud_pauses_doubted
from recipes.encoder.spectrum import RATE

_CORPORA = ("librispeech", "speechocean762", "hillenbrand")
_TRUSTED_FROM = 1.6


def load_clips(prepared: Path, untranscribed: Path | None = None) -> Iterator[Clip]:
    for corpus in _CORPORA:
        for item in read_manifest(prepared, corpus, "train", "validation"):
            if item.aligned:
                samples = _samples(Path(item.audio))
                segments = _segments(item, len(samples) / RATE)
                scores = [item.scores.get(name, NATIVE_SCORE) for name in UTTERANCE_SCORES]
                clip = Clip(samples, segments, np.array(scores), corpus, item.speaker, item.split)
                yield with_loud_pauses_doubted(clip) if item.scores else clip
    for path in sorted(untranscribed.rglob("*.flac")) if untranscribed else ():
        samples = _samples(path)
        unknown = pause(0, len(samples) / RATE, trust=0)
        yield Clip(samples, unknown, np.zeros(len(UTTERANCE_SCORES)), "untranscribed", path.stem)


def _samples(path: Path) -> np.ndarray:
    recording = Recording.open(path)
    return (recording.samples(recording.start, recording.end) * 32767).astype(np.int16)


def _segments(item: CorpusRecording, duration: float) -> np.ndarray:
    """Natives' phones and words count as perfect."""
    rated = [
        (number, score, word.scores.get("total", 10), word.scores.get("accuracy", 10))
        for number, word in enumerate(item.words)
        for score in word.phone_scores or [2] * len(word.phones)
    ]
    parts, position = [], 0.0
    for phone, scores in zip(transcription(item).phones, rated, strict=True):
        if phone.start > position + 1e-3:
            parts.append(pause(position, phone.start))
        column, trusted = CLASSES.index(phone.target), scores[1] >= _TRUSTED_FROM
        position = phone.end
        row = (phone.start, phone.end, column, column, *scores, trusted, False)
        parts.append(np.array([row], SEGMENT))
    return np.concatenate([*parts, pause(position, max(position, duration))])
