"""Put the report together as one file, and as one for each speaker."""

import base64
import contextlib
import functools
import json
import re
import warnings
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, Literal

import jinja2
from markupsafe import Markup, escape

from praat_capt.errors import CaptError
from praat_capt.figures.reference import shipped_reference
from praat_capt.files import hash_of, key_of, write_atomically
from praat_capt.ownership import PRIVATE, OutputFolder
from praat_capt.report import overview, sounds
from praat_capt.report.examples import Examples
from praat_capt.report.results import SpeakerRows, read_problems, read_speakers
from praat_capt.report.sections import Section
from praat_capt.tasks.feedback.tips import SHIPPED_TIPS, STARRED, Tips, capitalised

OWN_PAGES = "reports"

_LAST_TIME = Path(PRIVATE, "report.json")
_OPEN_SPEAKERS = 50
"""With more speakers than this, each is packed until it is asked for."""
_UNFIT = re.compile(r"[\x00-\x1f\x7f<>:\"/\\|?*]|^[. ]|[. ]$")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
"""What Windows or any other system does not allow in a file's name."""
_LONGEST_NAME = 50

Audio = Literal["embed", "link"] | None


def write_report(
    folder: str | Path,
    audio: Audio = None,
    *,
    each_speaker: bool = False,
    copy_tips: bool = False,
    warn: Callable[[str], object] = warnings.warn,
    may_lose_sound: bool = False,
) -> Path:
    """Write report.html into a results folder. Unless `audio` says, up to an hour is embedded.

    `each_speaker` also writes reports/SPEAKER.html. Such pages are kept up to date from then on.
    `copy_tips` gives the folder a tips.csv to edit, unless it has one.
    A choice of `audio` holds for the folder's later reports. An earlier report that can play a
    recording which is now gone is not replaced; with `may_lose_sound`, it is backed up.
    """
    folder = Path(folder)
    path, outputs, last = folder / "report.html", OutputFolder(folder), _last_time(folder)
    audio = audio or last["audio"]
    speakers, tips = read_speakers(folder), Tips.of(folder)
    if copy_tips and not (folder / SHIPPED_TIPS.name).exists():
        write_atomically(folder / SHIPPED_TIPS.name, SHIPPED_TIPS.read_bytes())
    sections = [Section(speaker, tips) for speaker in speakers]
    played = _with_sound(folder, sections, audio)
    passages = [passage for section in sections for passage in section.passages]
    mute = {p.take.recording.file: p.take.recording.audio for p in passages if p.is_mute}
    lost = mute.keys() - set(last["mute"])
    if mute:
        missing = f"{folder / min(mute.values())} is missing or unreadable"
        if path.exists() and lost:
            if not may_lose_sound:
                raise CaptError(
                    f"{missing}, so {path} was left as it is. Put the recordings back, or annotate "
                    "them where they are now. For a report without their sound, rename this one."
                )
            outputs.back_up(path, path.name)
        warn(f"The report has no sound for {_counted(len(mute), 'recording')}: {missing}.")
    done = {take.recording.file for speaker in speakers for take in speaker.takes}
    problems = read_problems(folder)
    facts = {
        "title": folder.resolve().name,
        "recordings": len(done),
        "whole": overview.Overview(sections),
        "examples": Examples(folder, [section for section in sections if section.is_model]),
        "failures": [problem for problem in problems if problem.file not in done],
        "skipped": sum(problem.file in done for problem in problems),
        "all_open": len(sections) <= _OPEN_SPEAKERS,
    }
    _write(outputs, path.name, "report.html", sections=sections, **played, **facts)
    if each_speaker or own_pages(outputs):
        _write_own_pages(outputs, speakers, tips, audio, lost)
    write_atomically(folder / _LAST_TIME, json.dumps({"audio": audio, "mute": list(mute)}).encode())
    return path


def own_pages(outputs: OutputFolder) -> list[str]:
    """The speakers' own pages that were written, and are still there."""
    names = outputs.written() if (outputs.path / OWN_PAGES).is_dir() else []
    return [n for n in names if n.startswith(f"{OWN_PAGES}/") and (outputs.path / n).is_file()]


def _write_own_pages(
    outputs: OutputFolder,
    speakers: Sequence[SpeakerRows],
    tips: Tips,
    audio: Audio,
    lost: Collection[str],
) -> None:
    """`lost` are the recordings that the earlier pages may be the last to play."""
    names = _page_names([speaker.name for speaker in speakers])
    for name in set(own_pages(outputs)) - set(names):
        outputs.remove(name)
    for name, speaker in zip(names, speakers, strict=True):
        if any(take.recording.file in lost for take in speaker.takes) and outputs.wrote(name):
            outputs.back_up(outputs.path / name, name)
        section = Section(speaker, tips, is_own=True)
        played = _with_sound(outputs.path, [section], audio, alone=True)
        examples = Examples(outputs.path, [])
        _write(outputs, name, "own.html", section=section, examples=examples, **played)


def _page_names(speakers: Sequence[str]) -> list[str]:
    """A name that has to be changed, or is another's but for case, gets a mark of its own."""
    namesakes = Counter(map(key_of, speakers))
    stems = []
    for name in speakers:
        stem = "_" * bool(_DEVICE.match(name)) + _UNFIT.sub("_", name[:_LONGEST_NAME])
        is_plain = name and stem == name and namesakes[key_of(name)] == 1
        stems.append(stem if is_plain else f"{stem}-{hash_of(name.encode())[:8]}")
    return [f"{OWN_PAGES}/{stem}.html" for stem in stems]


def _with_sound(
    folder: Path, sections: Sequence[Section], audio: Audio, alone: bool = False
) -> dict[str, Any]:
    passages = [passage for section in sections for passage in section.passages]
    short = sum(passage.duration for passage in passages) <= sounds.MOST_EMBEDDED_S
    embedded = audio == "embed" or (audio is None and short)
    played = (sounds.embed if embedded else sounds.link)(folder, passages, alone)
    return {"embedded": embedded, "sounds": played}


def _write(outputs: OutputFolder, name: str, template: str, **facts: Any) -> None:
    pieces = _environment().get_template(template).generate(**facts)
    with outputs.replacing(name) as file:
        file.writelines(piece.encode(errors="replace") for piece in pieces)


def _last_time(folder: Path) -> dict[str, Any]:
    """Without a record, a page that holds no voices must not give way to one that does."""
    with contextlib.suppress(OSError, ValueError):
        return json.loads((folder / _LAST_TIME).read_bytes())
    page = folder / "report.html"
    is_linked = page.is_file() and b"sound is played from the recordings" in page.read_bytes()
    return {"audio": "link" if is_linked else None, "mute": []}


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("praat_capt.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(packed=_packed, counted=_counted, prose=_prose)
    environment.globals.update(reference=shipped_reference())
    return environment


def _packed(html: str) -> str:
    """Markup that costs the browser nothing until the page's script unpacks it."""
    return base64.b64encode(zlib.compress(html.encode(errors="replace"))).decode()


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _prose(text: str, capital: bool = True) -> Markup:
    """With what a tip puts between stars in italics."""
    return Markup(STARRED.sub(r"<i>\1</i>", str(escape(capitalised(text) if capital else text))))
