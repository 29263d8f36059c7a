"""Roughly timed text: SubRip, WebVTT, Whisper's JSON, and interviews under time stamps."""

import html
import json
import math
import re
from collections.abc import Iterable, Iterator

from praat_capt.transcripts.transcript import Cue, Transcript, seconds

_CUE_TIMES = re.compile(r"^[ \t]*[\d:]+[.,]\d+ *--> *[\d:]+[.,]\d+", re.M)
_NAME = r"[^\W\d][\w.'’-]{0,30}(?: [\w.'’-]{1,30}){0,2}"
_VOICE = re.compile(r"<v(?:\.[^ >]*)? ([^>]+)>")
_PREFIX = re.compile(rf"^(?:- *|>> *)?\[?({_NAME})\]?: ", re.M)
_TAG = re.compile(r"<[^<>]*>|\{[^{}]*\}")
_HEADING = re.compile(
    rf"^(?:({_NAME})[ \t]+)?[\[(]?((?:\d+:)?\d?\d:\d\d)[\])]?(?:[ \t]+({_NAME}))?:?[ \t]*$", re.M
)


def read_subtitles(text: str) -> Transcript | None:
    """None for any other text."""
    if not _CUE_TIMES.search(text):
        return None
    import pysubs2

    kind = "vtt" if text.lstrip().startswith("WEBVTT") else "srt"
    # What follows an empty line is the next cue's name, or a note.
    cues = [
        Cue(e.start / 1000, e.end / 1000, e.text.replace(r"\N", "\n").partition("\n\n")[0])
        for e in pysubs2.SSAFile.from_string(text, kind, keep_html_tags=True)
    ]
    # A colon names a speaker only in a file that starts with one.
    naming = _VOICE if _VOICE.search(text) or not cues or not _is_named(cues[0]) else _PREFIX
    return Transcript.of(_by_voice(cues, naming), is_rough=True)


def _is_named(cue: Cue) -> bool:
    named = _PREFIX.match(cue.label)
    return bool(named and not any(word[0].islower() for word in named[1].split()))


def _by_voice(cues: Iterable[Cue], naming: re.Pattern[str]) -> Iterator[Cue]:
    """A speaker goes on until another is named."""
    speaker = ""
    for cue in cues:
        first, *named = naming.split(cue.label)
        turns = [(speaker, first), *zip(named[::2], named[1::2], strict=True)]
        for speaker, words in turns:
            yield Cue(cue.start, cue.end, html.unescape(_TAG.sub("", words)), speaker.strip())


def read_whisper(text: str) -> Transcript | None:
    """As Whisper, WhisperX and whisper.cpp write it. None for any other JSON."""
    match json.loads(text):
        case {"segments": [{"text": _}, *_] as parts} | ([{"text": _, "end": _}, *_] as parts):
            cues = [
                Cue(float(p["start"]), float(p["end"]), p["text"], str(p.get("speaker", "")))
                for p in parts
            ]
        case {"transcription": [{"offsets": _}, *_] as parts}:
            cues = [
                Cue(p["offsets"]["from"] / 1000, p["offsets"]["to"] / 1000, p["text"])
                for p in parts
            ]
        case {"text": str(words)}:
            return Transcript(words)
        case _:
            return None
    return Transcript.of(cues, is_rough=True)


def read_stamped(text: str) -> Transcript | None:
    """Turns under lines such as `Ana 0:03`, as Word, Teams and Otter write them."""
    title, *parts = _HEADING.split(text)
    starts, said = list(map(seconds, parts[1::4])), parts[3::4]
    is_stamped = len(starts) > 1 and starts == sorted(starts) and all(map(str.strip, said))
    if not is_stamped or len(title) > sum(map(len, said)):
        return None
    speakers = (
        before or after or "" for before, after in zip(parts[::4], parts[2::4], strict=True)
    )
    return Transcript.of(map(Cue, starts, [*starts[1:], math.inf], said, speakers), is_rough=True)
