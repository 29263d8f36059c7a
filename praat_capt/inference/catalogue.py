"""Where the models' files are. Nothing heavy is imported, so a run with no work starts at once."""

import functools
from pathlib import Path

from praat_capt.errors import UsageError
from praat_capt.files import shipped_folder

SHIPPED = shipped_folder("onnx_models")
"""Holds TASK-NAME.onnx."""
PARTS = (
    *("boundary", "encoder", "formant", "backness", "vot"),
    *("likeness", "scales", "stress", "feedback"),
)
"""Models that the others build on, and that no option replaces."""


@functools.cache
def shipped_names(task: str) -> list[str]:
    return sorted(path.stem.removeprefix(f"{task}-") for path in SHIPPED.glob(f"{task}-*.onnx"))


def model_path(task: str, name: str) -> Path:
    """The file of a shipped model's name, or of a user's path."""
    names = shipped_names(task)
    if name in names:
        return _shipped_path(task, name)
    if not Path(name).is_file():
        raise UsageError(
            f"{name}: there is no such {task} model. "
            f"Give the path of an .onnx file, or one of: {', '.join(names)}."
        )
    return Path(name)


@functools.cache
def _shipped_path(task: str, name: str) -> Path:
    """Each recording asks a dozen times, and a Path is slow to make and to hash."""
    return SHIPPED / f"{task}-{name}.onnx"
