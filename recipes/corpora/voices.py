"""Volunteers at their own microphones, by the accent that they give: Common Voice and VoxForge."""

import csv
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from recipes.corpora.manifest import CorpusRecording, CorpusWord

VOLUNTEERS = ("common-voice", "common-voice-1", "voxforge")
"""Their manifests."""

# A speaker's own description, by its first match. Mixed accents are in no group.
_ACCENTS = {
    "": "mix|hybrid|england english,united|mid-atlantic|filipino|khoja|xhosa",
    "foreign": "german|scandinav|israel|hispanic|dutch|russian|second lang|chinese|french|ukrain"
    "|turkish|czech|hong ?kong|vietnam|thai|latinamer|european",
    "south-asian": "india",
    "other-native": "england|british|austral|irish|ireland|scot|zealand|south(ern)? african"
    "|midlands|wales|welsh",
    "american": "united states|american english|canad|^us$",
}
_MOST_OF_A_SPEAKER = 50


def common_voice(folder: Path) -> Iterator[CorpusRecording]:
    """English, in the layout of any release but the first."""
    for row in common_voice_rows(folder):
        accent = _accent(row.get("accents") or row.get("accent") or "")
        recording = common_voice_recording(folder, row, accent)
        yield replace(recording, split=_split(row["client_id"], accent))


def common_voice_rows(folder: Path) -> Iterator[dict[str, str]]:
    with (folder / "validated.tsv").open(encoding="utf-8", newline="") as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        yield from (row for row in rows if (folder / "clips" / row["path"]).exists())


def common_voice_recording(folder: Path, row: dict[str, str], accent: str) -> CorpusRecording:
    audio = folder / "clips" / row["path"]
    return _recording("common-voice", row["client_id"][:12], audio, row["sentence"], accent)


def first_common_voice(folder: Path) -> Iterator[CorpusRecording]:
    """The release of 2017 names no speakers, so none of it is for testing.

    A speaker gives an accent for all their clips or for none, which keeps the two splits apart.
    """
    with (folder / "cv-valid-dev.csv").open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines):
            audio, accent = folder / row["filename"], _accent(row["accent"])
            recording = _recording("common-voice-1", audio.stem, audio, row["text"], accent)
            yield replace(recording, split="validation" if row["accent"] else "train")


def voxforge(folder: Path) -> Iterator[CorpusRecording]:
    """A folder for each submission, whose name starts with its speaker's."""
    for prompts in sorted(folder.glob("*/etc/PROMPTS")):
        submission = prompts.parents[1]
        about = prompts.with_name("README").read_text("latin-1")
        accent = _accent("".join(re.findall("dialect:(.*)", about)))
        speaker = submission.name.partition("-")[0]
        for line in prompts.read_text("latin-1").splitlines():
            name, _, text = line.partition(" ")
            audio = submission / "wav" / f"{Path(name).name}.wav"
            if speaker != "anonymous" and audio.exists():
                recording = _recording("voxforge", speaker, audio, text.lower(), accent)
                yield replace(recording, split=_split(speaker, accent))


def capped_by_speaker(recordings: Iterable[CorpusRecording]) -> Iterator[CorpusRecording]:
    """A few volunteers read hundreds of sentences, and only their first ones are kept."""
    taken: Counter[str] = Counter()
    for recording in recordings:
        taken[recording.speaker] += 1
        if taken[recording.speaker] <= _MOST_OF_A_SPEAKER:
            yield recording


def _accent(described: str) -> str:
    groups = (name for name, words in _ACCENTS.items() if re.search(words, described.lower()))
    return next(groups, "")


def _recording(corpus: str, speaker: str, audio: Path, text: str, accent: str) -> CorpusRecording:
    words = [CorpusWord(word) for word in text.split()]
    path = str(audio.resolve())
    return CorpusRecording(audio.stem, corpus, speaker, "", path, words, accent=accent)


def _split(speaker: str, accent: str) -> str:
    """Only North Americans are trained on, so that other accents show how fair a model is."""
    splits = ("validation", "test", *["train"] * 2 * (accent == "american"))
    return splits[zlib.crc32(speaker.encode()) % len(splits)]
