"""Choosing how a sound is read. Praat decodes what it can: users' boundaries are on its axis."""

import re
import warnings
from pathlib import Path

import parselmouth
from parselmouth.praat import call

from praat_capt.audio.flac import FlacAudio
from praat_capt.audio.mp3 import LongMp3
from praat_capt.audio.sources import Audio, LoadedAudio, LongAudio, decoding, header_of
from praat_capt.audio.transcoding import DecodedAudio, check_stated_duration, is_mp3
from praat_capt.errors import CaptError
from praat_capt.files import check_file, name_for_praat, praat_finds

_TEXT_SOUND = re.compile(rb'File type = "ooTextFile.*"Sound', re.DOTALL)
MAX_FILE_BYTES = 64_000_000_000
_MAX_LOADED_VALUES = 2**22
_KEPT_DECODED = 2

_decoded: dict[tuple[Path, int, int], Audio] = {}
"""The latest files that had to be decoded whole, since a released Recording opens its file anew."""


def open_audio(sound: str | Path | parselmouth.Sound) -> Audio:
    """Open a sound, and check that all of it is there."""
    if isinstance(sound, parselmouth.Sound):
        return LoadedAudio(sound.name or "The Sound", sound)
    path = Path(sound)
    check_file(path, MAX_FILE_BYTES)
    status = path.stat()
    version = path.absolute(), status.st_mtime_ns, status.st_size
    audio = _decoded.pop(version, None) or _open_file(path)
    if isinstance(audio, DecodedAudio | LongMp3):
        _decoded[version] = audio
        for older in list(_decoded)[:-_KEPT_DECODED]:
            _decoded.pop(older, None)
    return audio


def praat_can_read(path: Path, opened: Audio) -> bool:
    """If not, users need the WAV file that `write_wav` makes."""
    return not isinstance(opened, DecodedAudio) and praat_finds(path)


def _open_file(path: Path) -> Audio:
    if _is_praat_object(path):
        return _load(path)
    long_sound = _open_long_sound(path)
    if long_sound is None:
        return DecodedAudio(path)
    file_type = header_of(long_sound)["File type"]
    audio = (FlacAudio if file_type == "FLAC" else LongAudio)(path, long_sound)
    is_short = audio.length * audio.channels <= _MAX_LOADED_VALUES
    if file_type == "MP3":
        check_stated_duration(path, audio.end)
        return _load(path) if is_short else LongMp3(path, audio)
    if isinstance(audio, FlacAudio):
        return LoadedAudio(audio.name, audio.whole()) if is_short else audio
    audio.read(audio.length - 2, audio.length)  # before a lying header costs any memory
    return _load(path) if is_short else audio


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(64)


def _is_praat_object(path: Path) -> bool:
    head = _head(path)
    return head.startswith((b"ooBinaryFile\x07Sound", b"FORMDS16")) or bool(_TEXT_SOUND.match(head))


def _open_long_sound(path: Path) -> parselmouth.Data | None:
    if not praat_finds(path):
        return None
    # Praat crashes on a file that starts like an MP3 and is none, so FFmpeg looks first.
    if _head(path).startswith((b"ID3", b"\xff")) and not is_mp3(path):
        return None
    try:
        with warnings.catch_warnings(action="ignore", category=parselmouth.PraatWarning):
            return call("Open long sound file", str(path.absolute()))
    except parselmouth.PraatError:
        return None


def _load(path: Path) -> LoadedAudio:
    with decoding(str(path)), name_for_praat(path) as name:
        sound = parselmouth.read(name)
    if not isinstance(sound, parselmouth.Sound):
        raise CaptError(f"{path} does not hold one Sound. Save the Sound alone, as a WAV file.")
    return LoadedAudio(str(path), sound)
