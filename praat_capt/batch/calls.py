"""The calls of `annotate` that made a results folder, so that a review can repeat them."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from praat_capt.batch.folder import ResultsFolder
from praat_capt.files import file_hash, write_atomically

_FILE = "calls.json"
_UNREPEATED = ("output", "overwrite", "report", "jobs", "scheduler", "timeout", "device")


def remember_call(folder: ResultsFolder, options: Mapping[str, Any]) -> None:
    """`options` are by the command's own names, and `paths` is its INPUT."""

    def stored(name: str, value: Any) -> Any:
        is_model = name.endswith("_model") and Path(value).suffix and Path(value).exists()
        return (
            {"path": folder.relative(Path(value))} if is_model or isinstance(value, Path) else value
        )

    call = {n: stored(n, value) for n, value in options.items() if value and n not in _UNREPEATED}
    call["paths"] = sorted(map(folder.relative, options["paths"]))
    old = _calls(folder)
    new = [*(other for other in old if other["paths"] != call["paths"]), call]
    if new != old:
        write_atomically(folder.private / _FILE, json.dumps(new).encode())


def edited_sounds(folder: ResultsFolder) -> list[Path]:
    """Those whose TextGrid has changed since the tables were made."""
    return [
        folder.locate(state.sound)
        for state in folder.states()
        if file_hash(folder.locate(state.textgrid)) != state.textgrid_hash
    ]


def calls_for(folder: ResultsFolder, sounds: list[Path]) -> Iterator[list[str]]:
    """The arguments of the latest call that took in each of these sounds."""
    for call in reversed(_calls(folder)):
        paths = [folder.locate(path) for path in call.pop("paths")]
        rest = [sound for sound in sounds if not any(map(sound.is_relative_to, paths))]
        if rest != sounds:
            sounds = rest
            options = [
                _argument(name, folder.locate(value["path"]) if isinstance(value, dict) else value)
                for name, value in call.items()
                if name.isidentifier() and name not in _UNREPEATED
            ]
            yield [*map(str, paths), f"--output={folder.path}", *options]


def _argument(name: str, value: object) -> str:
    return f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")


def _calls(folder: ResultsFolder) -> list[dict[str, Any]]:
    try:
        return json.loads((folder.private / _FILE).read_bytes())
    except (OSError, ValueError):
        return []
