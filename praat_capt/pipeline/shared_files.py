"""The files that options name, which serve every recording and are read once."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from praat_capt.errors import CaptError, UsageError
from praat_capt.files import stamp
from praat_capt.phones.dictionary import Dictionary
from praat_capt.settings import Settings
from praat_capt.textgrid import (
    read_label_map,
)
from praat_capt.transcripts import Transcript, read_transcript


def shared_files(
    settings: Settings,
) -> tuple[Transcript | None, Mapping[str, str] | None, Dictionary | None]:
    """The passage, the label map and the dictionary. A bad one makes the whole call wrong."""

    def read(reader: Callable[..., Any], path: Path | None, *how: bool) -> Any:
        return path and _read_once(reader, path, path.exists() and tuple(stamp(path)), *how)

    try:
        return (
            Transcript(settings.text) if settings.text else read(_read_passage, settings.text_file),
            read(read_label_map, settings.label_map),
            read(_read_dictionary, settings.dictionary, settings.language.in_arpabet),
        )
    except CaptError as error:
        raise UsageError(error.message) from None


@functools.lru_cache(maxsize=3)
def _read_once(reader: Callable[..., Any], path: Path, _version: object, *how: bool) -> Any:
    return reader(path, *how)


def _read_passage(path: Path) -> Transcript:
    if transcript := read_transcript(path):
        return transcript
    raise CaptError(f"{path} is no transcript that Whisper wrote. Save the words as plain text.")


def _read_dictionary(path: Path, in_arpabet: bool) -> Dictionary:
    from praat_capt.languages.user_dictionary import read_dictionary

    return read_dictionary(path, in_arpabet)
