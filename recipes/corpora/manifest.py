"""The prepared corpora: one JSON line per recording, with its phones, split and scores."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from praat_capt.recording import Recording


@dataclass(frozen=True)
class CorpusWord:
    """A word. `edges` holds its phones' boundaries in seconds, and is empty until it is aligned."""

    text: str
    phones: list[str] = field(default_factory=list)
    edges: list[float] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)
    phone_scores: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class CorpusRecording:
    """A recording. `split` is train, validation or test, and no speaker is in two of them."""

    name: str
    corpus: str
    speaker: str
    split: str
    audio: str
    words: list[CorpusWord]
    sex: str = ""
    age: int | None = None
    scores: dict[str, float] = field(default_factory=dict)
    listener_votes: dict[str, int] = field(default_factory=dict)
    accent: str = ""
    """In Common Voice: an accent group of English, or the code of another language."""

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def aligned(self) -> bool:
        return bool(self.words) and all(word.edges for word in self.words)


def write_manifest(recordings: Iterable[CorpusRecording], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(asdict(item)) + "\n" for item in recordings), "utf-8")


def read_manifest(prepared: Path, corpus: str, *splits: str) -> list[CorpusRecording]:
    """The recordings of one corpus in a prepared folder: of some splits, or else of all."""
    lines = (prepared / f"{corpus}.jsonl").read_text("utf-8").splitlines()
    recordings = (_recording(json.loads(line)) for line in lines)
    return [item for item in recordings if not splits or item.split in splits]


def _recording(row: dict[str, Any]) -> CorpusRecording:
    return CorpusRecording(**{**row, "words": [CorpusWord(**word) for word in row["words"]]})


def samples_of(item: CorpusRecording) -> np.ndarray:
    recording = Recording.open(item.audio)
    return recording.samples(recording.start, recording.end)
