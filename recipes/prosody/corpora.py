"""The speech that these models learn from, and the ways in which it is varied."""

import csv
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from praat_capt import alignment
from praat_capt.errors import CaptError
from praat_capt.phones.dictionary import Dictionary
from praat_capt.recording import Recording
from praat_capt.transcription import Transcription
from recipes.corpora.manifest import CorpusRecording, read_manifest

UNSEEN_LANGUAGES = ("cs", "eu", "fa", "id", "ka", "rw", "ta", "tr")
"""Wholly kept for testing."""
VOICES = ("common-voice", "voxforge")
NATIVE_ACCENTS, LEARNED_ACCENTS = ("american", "other-native"), ("foreign", "south-asian")


@dataclass(frozen=True)
class Corpora:
    prepared: Path
    english: Path
    """Common Voice English."""
    languages: Path
    """A Common Voice folder for each language."""

    def read(self, name: str, split: str, most_of_a_speaker: int = 20) -> list[CorpusRecording]:
        return mixed(read_manifest(self.prepared, name, split), most_of_a_speaker)

    def voices(self, *splits: str, most_of_a_speaker: int = 20) -> list[CorpusRecording]:
        """Volunteers of any accent. Clips that name no speaker might be a test speaker's."""
        items = (x for name in VOICES for x in read_manifest(self.prepared, name, *splits))
        return mixed(items, most_of_a_speaker)

    def sentences(self) -> Iterator[str]:
        """English text that no validation or test speaker reads."""
        for name in ("natives", "speechocean762"):
            yield from sorted({item.text for item in read_manifest(self.prepared, name, "train")})
        for row in _rows(self.english / "validated.tsv"):
            if not (self.english / "clips" / row["path"]).exists():
                yield row["sentence"]


def other_languages(folder: Path, split: str) -> list[CorpusRecording]:
    found = []
    for table in sorted(folder.glob("*/validated.tsv")):
        if (code := table.parent.name) != "en":
            found += mixed(_clips(table.parent, code), 5)[:55]
    return [item for item in found if item.split == split]


def aligned(
    recording: Recording, text: str, dictionary: Dictionary | None = None
) -> Transcription | None:
    """None unless every word was read."""
    try:
        found = alignment.align(recording, text, dictionary=dictionary)
    except CaptError:
        return None
    return None if found.unread else found


def mixed(items: Iterable[CorpusRecording], most_of_a_speaker: int) -> list[CorpusRecording]:
    """In an order that mixes the speakers, so that any part of the list is a fair sample."""
    taken: Counter[str] = Counter()
    kept = []
    for item in sorted(items, key=lambda item: zlib.crc32(item.name.encode())):
        taken[item.speaker] += 1
        if taken[item.speaker] <= most_of_a_speaker:
            kept.append(item)
    return kept


def _clips(folder: Path, language: str) -> Iterator[CorpusRecording]:
    for row in _rows(folder / "validated.tsv"):
        audio, speaker = folder / "clips" / row["path"], row["client_id"]
        splits = ("validation",) * 2 + ("test",) + ("train",) * 7
        split = splits[zlib.crc32(speaker.encode()) % len(splits)]
        if audio.exists():
            split = "test" if language in UNSEEN_LANGUAGES else split
            yield CorpusRecording(
                audio.stem, "other", speaker, split, str(audio), [], accent=language
            )


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
