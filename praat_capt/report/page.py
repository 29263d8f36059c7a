"""Put the report together as one file."""

import base64
import contextlib
import json
import statistics
import warnings
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

import jinja2

from praat_capt.errors import CaptError
from praat_capt.figures.reference import shipped_reference
from praat_capt.files import write_atomically
from praat_capt.ownership import PRIVATE, OutputFolder
from praat_capt.report import sounds
from praat_capt.report.results import read_problems, read_speakers
from praat_capt.report.sections import Section

_LAST_TIME = Path(PRIVATE, "report.json")
_OPEN_SPEAKERS = 50
"""With more speakers than this, each is packed until it is asked for."""

_MEASURES = (
    "total", "accuracy", "fluency", "prosody", "completeness",
    "wpm", "syllables_per_s", "pauses", "pause_s",
)  # fmt: skip


def write_report(
    folder: str | Path,
    audio: Literal["embed", "link"] | None = None,
    *,
    warn: Callable[[str], object] = warnings.warn,
    may_lose_sound: bool = False,
) -> Path:
    """Write report.html into a results folder. Unless `audio` says, up to an hour is embedded.

    A choice of `audio` holds for the folder's later reports. An earlier report that can play a
    recording which is now gone is not replaced; with `may_lose_sound`, it is backed up.
    """
    folder = Path(folder)
    path, outputs, last = folder / "report.html", OutputFolder(folder), _last_time(folder)
    audio = audio or last["audio"]
    sections = [Section(speaker) for speaker in read_speakers(folder)]
    passages = [passage for section in sections for passage in section.passages]
    short = sum(passage.duration for passage in passages) <= sounds.MOST_EMBEDDED_S
    embedded = audio == "embed" or (audio is None and short)
    done = {take.recording.file for section in sections for take in section.speaker.takes}
    problems = read_problems(folder)
    played = (sounds.embed if embedded else sounds.link)(folder, passages)
    mute = {p.take.recording.file: p.take.recording.audio for p in passages if p.is_mute}
    if mute:
        missing = f"{folder / min(mute.values())} is missing or unreadable"
        if path.exists() and mute.keys() - set(last["mute"]):
            if not may_lose_sound:
                raise CaptError(
                    f"{missing}, so {path} was left as it is. Put the recordings back, or annotate "
                    "them where they are now. For a report without their sound, rename this one."
                )
            outputs.back_up(path, path.name)
        warn(f"The report has no sound for {_counted(len(mute), 'recording')}: {missing}.")
    pieces = (
        _environment()
        .get_template("report.html")
        .generate(
            title=folder.resolve().name,
            sections=sections,
            recordings=len(done),
            medians=_medians(sections),
            common_advice=_common_advice(sections),
            failures=[problem for problem in problems if problem.file not in done],
            skipped=sum(problem.file in done for problem in problems),
            all_open=len(sections) <= _OPEN_SPEAKERS,
            embedded=embedded,
            sounds=played,
        )
    )
    with outputs.replacing(path.name) as file:
        file.writelines(piece.encode(errors="replace") for piece in pieces)
    write_atomically(folder / _LAST_TIME, json.dumps({"audio": audio, "mute": list(mute)}).encode())
    return path


def _last_time(folder: Path) -> dict[str, Any]:
    """Without a record, a page that holds no voices must not give way to one that does."""
    with contextlib.suppress(OSError, ValueError):
        return json.loads((folder / _LAST_TIME).read_bytes())
    page = folder / "report.html"
    is_linked = page.is_file() and b"sound is played from the recordings" in page.read_bytes()
    return {"audio": "link" if is_linked else None, "mute": []}


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("praat_capt.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(packed=_packed, counted=_counted)
    environment.globals.update(reference=shipped_reference())
    return environment


def _packed(html: str) -> str:
    """Markup that costs the browser nothing until the page's script unpacks it."""
    return base64.b64encode(zlib.compress(html.encode(errors="replace"))).decode()


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _medians(sections: Sequence[Section]) -> dict[str, float]:
    """The middle speaker's value of each measure that anyone has."""
    known = {
        name: [
            value
            for section in sections
            if (value := getattr(section.speaker.summary, name)) is not None
        ]
        for name in _MEASURES
    }
    return {name: statistics.median(values) for name, values in known.items() if values}


def _common_advice(sections: Sequence[Section]) -> list[tuple[str, int]]:
    counts = Counter(item.sound for section in sections for item in section.advice if item.sound)
    return [(sound, speakers) for sound, speakers in counts.most_common(3) if speakers > 1]
