"""Putting the scripts where Praat finds them, and taking them away again."""

import contextlib
import os
import sys
import time
import zlib
from pathlib import Path

from praat_capt.errors import CaptError
from praat_capt.files import shipped_folder
from praat_capt.inference.catalogue import PARTS, shipped_names
from praat_capt.ownership import PRIVATE, OutputFolder
from praat_capt.tasks.table import TASKS

SCRIPTS = shipped_folder("praat_scripts")
NAME = "plugin_capt"
PYTHON_FILE = "python.txt"
"""The interpreter's path. Praat started from the desktop has no virtual environment on its PATH."""
DEFAULT_MODELS = [task for task in (*PARTS, *TASKS) if task in PARTS or shipped_names(task)]
"""The tasks whose `capt` models a click needs."""

_STAMP_FILE = "scripts.txt"
_DAYS_KEPT = {f"exchange/{'[0-9]' * 12}.*": 7, f"{PRIVATE}/*.baselines": 365}
"""What a Praat that was killed left behind, and what results were made with."""


def preference_folders() -> tuple[Path, Path]:
    """Praat 6's and Praat 7's. Praat 7 loads the plugins in both."""
    home = Path.home()
    if sys.platform == "win32":
        return home / "Praat", Path(os.environ.get("APPDATA", home / "AppData/Roaming"), "Praat")
    if sys.platform == "darwin":
        return home / "Library/Preferences/Praat Prefs", home / "Library/Application Support/Praat"
    return home / ".praat-dir", home / ".config/praat"


def installed(preferences: Path | None = None) -> list[Path]:
    """The copies in a given preferences folder, or else in the usual ones."""
    folders = [preferences] if preferences else preference_folders()
    return [folder / NAME for folder in folders if (folder / NAME / "setup.praat").exists()]


def install(preferences: Path | None = None) -> Path:
    """Leave exactly one copy, since two would double the menus."""
    plugin = OutputFolder((preferences or _folder_for_every_praat()).absolute() / NAME)
    uninstall(preferences, forgetting=False)
    texts = _scripts() | {PYTHON_FILE: sys.executable, _STAMP_FILE: _stamp()}
    for name, text in texts.items():
        with plugin.replacing(name) as file:
            file.write(text.encode())
    return plugin.path


def uninstall(preferences: Path | None = None, forgetting: bool = True) -> list[Path]:
    """The user's own files stay in the folder, and scripts that they changed go to its backups."""
    copies = installed(preferences)
    for plugin in map(OutputFolder, copies):
        for name in {*plugin.written(), *_scripts(), PYTHON_FILE, _STAMP_FILE}:
            plugin.remove(name)
        sweep(plugin.path, everything=forgetting)
        for folder, _, _ in os.walk(plugin.path, topdown=False):
            with contextlib.suppress(OSError):  # it is not empty
                Path(folder).rmdir()
    return copies


def sweep(plugin: Path, everything: bool = False) -> None:
    for pattern, days in _DAYS_KEPT.items():
        for path in plugin.glob(pattern):
            with contextlib.suppress(OSError):
                if everything or path.stat().st_mtime < time.time() - days * 24 * 3600:
                    path.unlink()


def check_scripts(plugin: Path) -> None:
    """Refuse a copy that is incomplete, or was left behind by an upgrade."""
    stamp = plugin / _STAMP_FILE
    complete = all((plugin / name).is_file() for name in _scripts())
    if not (complete and stamp.is_file() and stamp.read_text("utf-8") == _stamp()):
        raise CaptError(
            f"The scripts in {plugin} are incomplete, or from another version of praat-capt. "
            "Run `praat-capt plugin install`, and start Praat again."
        )


def _folder_for_every_praat() -> Path:
    praat6, praat7 = preference_folders()
    return praat7 if praat7.exists() and not praat6.exists() else praat6


def _scripts() -> dict[str, str]:
    """Each one's text, with the tasks filled in where a form offers them."""
    tasks = "\n        option ".join(TASKS)
    return {
        path.relative_to(SCRIPTS).as_posix(): path.read_text("utf-8").replace("EACH_TASK", tasks)
        for path in sorted(SCRIPTS.rglob("*.praat"))
    }


def _stamp() -> str:
    return f"{zlib.crc32(''.join(_scripts().values()).encode()):08x}"
