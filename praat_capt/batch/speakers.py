"""The options that say who speaks in which recording."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from praat_capt.errors import CaptError, UsageError
from praat_capt.files import SOUND_SUFFIXES, Row, key_of, read_table
from praat_capt.speakers import Speaker

_SEXES = {
    **dict.fromkeys(("f", "female", "w", "woman", "girl"), "f"),
    **dict.fromkeys(("m", "male", "man", "boy"), "m"),
}
_CHANNELS = {"": None, "na": None, "l": 1, "left": 1, "r": 2, "right": 2}


def by_pattern(pattern: str, file: str, sound: Path) -> Speaker | None:
    try:
        compiled = re.compile(pattern)
    except re.error as error:
        raise UsageError(f"--speaker-pattern is no regular expression ({error}).") from None
    if not compiled.groups:
        raise UsageError("--speaker-pattern has no group. Put the speaker's part in parentheses.")
    found = compiled.search(file) or compiled.search(file + sound.suffix)
    return Speaker(found[1]) if found and found[1] else None


def listed(path: Path, sounds: Mapping[str, Path]) -> dict[str, dict[str, Speaker]]:
    """A speakers table, by recording and then by the key of the tier prefix, which may be empty."""
    try:
        rows = read_table(path, ("file", "speaker"))
    except CaptError as error:
        raise UsageError(str(error)) from None
    speakers = _described(path, rows)
    spellings = _spellings(sounds)
    found: dict[str, dict[str, Speaker]] = {}
    sessions: dict[str, dict[str, int]] = {}
    for row in rows:
        speaker = replace(speakers[row["speaker"]], channel=_channel(path, row))
        if session := row.get("session"):
            earlier = sessions.setdefault(speaker.name, {})
            number = earlier.setdefault(session, len(earlier) + 1)
            speaker = replace(speaker, session=session, session_number=number)
        files = _meant(row["file"], spellings)
        if len(files) > 1:
            raise _wrong(path, row, f"may mean {files[0]} or {files[1]}. Add the folder")
        for file in files:
            tier = key_of(row.get("tier", ""))
            known = found.setdefault(file, {}).setdefault(tier, speaker)
            if known.name == speaker.name and known.session != speaker.session:
                raise _wrong(path, row, f"gives {file} a second session. Remove one of its rows")
            if known != speaker:
                raise _wrong(path, row, f"gives {file} a second speaker. Add a tier column")
    if not found:
        raise UsageError(
            f"{path} names none of the recordings. In its file column, write paths relative to "
            f"the input folder, such as {next(iter(sounds))}."
        )
    return found


def _described(path: Path, rows: Iterable[Row]) -> dict[str, Speaker]:
    """A speaker's sex and group may stand on any one of their rows."""
    facts: dict[str, dict[str, str]] = {}
    for row in rows:
        if not row["file"] or not row["speaker"]:
            raise _wrong(path, row, "lacks its file or its speaker. Fill it in")
        known = facts.setdefault(row["speaker"], {})
        given = {"sex": _SEXES.get(row.get("sex", "").lower()), "group": row.get("group")}
        for column, value in given.items():
            if value and known.setdefault(column, value) != value:
                hint = ", or for before and after, use a session column" * (column == "group")
                complaint = f"gives {row['speaker']} a second {column}. Correct it{hint}"
                raise _wrong(path, row, complaint)
    return {name: Speaker(name, row.get("sex"), row.get("group")) for name, row in facts.items()}


def _channel(path: Path, row: Row) -> int | None:
    cell = row.get("channel", "").lower()
    if cell in _CHANNELS:
        return _CHANNELS[cell]
    if not (number := re.fullmatch(r"([1-9]\d?)([.,]0+)?", cell)):
        raise _wrong(path, row, f'has the channel "{cell}". Number channels from 1, as Praat does')
    return int(number[1])


def _spellings(sounds: Mapping[str, Path]) -> dict[str, list[str]]:
    """A recording may be named by any tail of its path, but its own name comes first."""
    spellings: dict[str, list[str]] = {}
    for file, sound in sounds.items():
        parts = key_of(sound.with_suffix("").as_posix()).split("/")
        for first in range(len(parts)):
            spellings.setdefault("/".join(parts[first:]), []).append(file)
    return spellings | {key_of(file): [file] for file in sounds}


def _meant(cell: str, spellings: Mapping[str, list[str]]) -> list[str]:
    path = PurePosixPath(key_of(cell).replace("\\", "/"))
    if str(path) not in spellings and path.suffix in SOUND_SUFFIXES | {".textgrid"}:
        path = path.with_suffix("")
    return spellings.get(str(path), [])


def _wrong(path: Path, row: Row, complaint: str) -> UsageError:
    return UsageError(f"{path}, line {row.line} {complaint}.")
