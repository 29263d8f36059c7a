"""Vowel, aspiration and proficiency tiers for Praat TextGrids."""

import importlib
import os
from typing import TYPE_CHECKING, Any

from praat_capt.errors import CaptError, UsageError

if TYPE_CHECKING:
    from praat_capt.api import Result, annotate

# Or onnxruntime reports its use to Microsoft. It reads this when it is first imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

ONE_BLAS_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
"""For our own processes. They share out the recordings, so more threads would only burn time."""
RARE_COLLECTIONS = 200_000
"""For them too: the garbage collector's threshold. Records are many, and form no cycles."""

__version__ = "0.2.0.dev0"
__all__ = ["CaptError", "Result", "UsageError", "annotate"]


def __getattr__(name: str) -> Any:
    """Import numpy, Praat and the models only when they are wanted."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module("praat_capt.api"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
