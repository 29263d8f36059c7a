"""What stands between the user and working menus, each fault with its remedy."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from praat_capt.errors import CaptError, explain
from praat_capt.plugin import installation

_REINSTALL = "Run `praat-capt plugin install`, and start Praat again."
_OLDEST_PRAAT = (6, 4) if sys.platform == "win32" else (6, 3)


def faults(preferences: Path | None = None) -> Iterator[str]:
    copies = installation.installed(preferences)
    praat6, praat7 = installation.preference_folders()
    if not copies:
        yield f"The plugin is not installed in {preferences or praat6}. {_REINSTALL}"
    elif len(copies) > 1:
        yield f"The plugin is in both {praat6} and {praat7}, which doubles the menus. {_REINSTALL}"
    elif not preferences and copies[0].parent == praat7 and praat6.exists():
        yield f"The plugin is in {praat7}, where Praat 6 does not look. {_REINSTALL}"
    for plugin in copies[:1]:
        yield from _copy_faults(plugin)
    yield from _model_faults()
    yield from _praat_faults()


def _copy_faults(plugin: Path) -> Iterator[str]:
    record = plugin / installation.PYTHON_FILE
    python = record.read_text("utf-8") if record.is_file() else ""
    if not shutil.which(python):
        yield f"The plugin's Python ({python or 'none'}) was moved or removed. {_REINSTALL}"
    elif Path(python).parent != Path(sys.executable).parent:
        yield f"The plugin runs another Python ({python}) than this one. {_REINSTALL}"
    elif _run(python, "-m", "praat_capt", "--help", folder=plugin).returncode:
        yield (
            f"{python} finds praat-capt only from this folder. "
            "Install it with `python -m pip install .` here."
        )
    try:
        installation.check_scripts(plugin)
    except CaptError as error:
        yield str(error)


def _model_faults() -> Iterator[str]:
    try:
        import parselmouth  # noqa: F401

        from praat_capt.inference.models import load_model

        for task in installation.DEFAULT_MODELS:
            load_model(task, "capt")
    except (CaptError, ImportError) as error:
        yield explain(ImportError(error))


def _praat_faults() -> Iterator[str]:
    """Only a Praat on the PATH can be asked. The scripts check the others when they run."""
    praat = shutil.which("praat")
    found = praat and re.search(r"(\d+)\.(\d+)\S*", _run(praat, "--version").stdout)
    if found and (int(found[1]), int(found[2])) < _OLDEST_PRAAT:
        yield f"{praat} is Praat {found[0]}, which is too old. Download a new one from praat.org."


def _run(*command: str, folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
