"""The baselines of a sound's latest results, kept near the TextGrids and found by the sound's hash.

So a grid's predictions are known for what they are whichever results folder a run names, and also
when an editor saves an earlier result over a later one.
"""

import gzip
import json
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from praat_capt.ownership import PRIVATE

_KEPT = 10


def remember(folder: Path, sound_hash: str, grid: Path, baseline: dict[str, Any]) -> None:
    line = json.dumps([grid.name, baseline], separators=(",", ":")).encode()
    lines = list(dict.fromkeys([line, *_lines(folder, sound_hash)]))[:_KEPT]
    (folder / PRIVATE).mkdir(exist_ok=True)
    _path(folder, sound_hash).write_bytes(gzip.compress(b"\n".join(lines), 1, mtime=0))


def remembered(grid: Path, sound_hash: str, also: Iterable[Path] = ()) -> list[dict[str, Any]]:
    """From the folders that hold the grid, and any others. The latest of its own name is first."""
    folders = dict.fromkeys([*grid.absolute().parents, *also])
    found = [json.loads(line) for folder in folders for line in _lines(folder, sound_hash)]
    return [baseline for _, baseline in sorted(found, key=lambda pair: pair[0] != grid.name)]


def _path(folder: Path, sound_hash: str) -> Path:
    return folder / PRIVATE / f"{sound_hash}.baselines"


def _lines(folder: Path, sound_hash: str) -> list[bytes]:
    try:
        return gzip.decompress(_path(folder, sound_hash).read_bytes()).splitlines()
    except (OSError, EOFError, zlib.error):
        return []
