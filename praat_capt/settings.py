"""The options of the command, the Python call and the menus, checked where they are made."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from praat_capt.errors import UsageError
from praat_capt.languages import ENGLISH, Language, language_of
from praat_capt.tasks.table import TASKS

DEFAULT_MODEL = "capt"
DEVICES = ("cpu", "cuda")
CEILINGS_HZ = (2000, 10_000)
FILE_OPTIONS = ("text_file", "dictionary", "label_map")

_FIELDS = {"ceiling": "ceiling_hz", "tracks": "formant_tracks", "pause": "pause_s"}


@dataclass(frozen=True)
class Settings:
    """How labels are read, and what is measured. Paths are absolute, for a cluster's workers."""

    only: tuple[str, ...] = tuple(TASKS)
    """With no task, recordings are only aligned."""
    language: Language = ENGLISH
    text: str | None = None
    """What every recording says. It comes before a word tier and a transcript."""
    text_file: Path | None = None
    transcribe: bool = False
    """Whether Whisper finds the words of a recording that has none."""
    whisper_model: str = "openai/whisper-small"
    """A name on the Hugging Face hub, or a folder."""
    dictionary: Path | None = None
    phone_tier: str | int | None = None
    word_tier: str | int | None = None
    label_map: Path | None = None
    refine: bool = False
    """Move a given phone tier's boundaries to their landmarks, in a tier of its own."""
    models: Mapping[str, str] = field(default_factory=dict)
    """By task: a shipped model's name, or the path of an .onnx file."""
    vowels: tuple[str, ...] = ()
    """Force the vowel choice among these."""
    ceiling_hz: float | None = None
    """A fixed formant ceiling, instead of one chosen per vowel."""
    formant_tracks: bool = False
    pause_s: float = 0.4
    """The shortest silence that counts as a pause."""
    device: str = "cpu"
    keep_features: str | None = None
    """A feature set to leave on each record, so that training sees what annotation sees."""

    def __post_init__(self) -> None:
        if self.text is not None and self.text_file:
            raise UsageError("--text and --text-file both give the passage. Use one of them.")
        if self.text is not None and not self.text.strip():
            raise UsageError("--text is empty. Give the passage, or leave the option out.")
        if not 0 < self.pause_s < math.inf:
            raise UsageError(
                f"--pause cannot be {self.pause_s:g}. Give the shortest pause, in seconds."
            )
        if self.device not in DEVICES:
            raise UsageError(f'--device cannot be "{self.device}". Choose {" or ".join(DEVICES)}.')
        lowest, highest = CEILINGS_HZ
        if self.ceiling_hz is not None and not lowest <= self.ceiling_hz <= highest:
            raise UsageError(
                f"A formant ceiling of {self.ceiling_hz:g} Hz is out of range. "
                f"Give one from {lowest} to {highest} Hz, or none to have it chosen."
            )

    @classmethod
    def of(cls, **options: Any) -> "Settings":
        return cls().with_options(**options)

    def with_options(self, **options: Any) -> "Settings":
        """With options as users write them: `only="vowel,aspiration"`, `vowel_model=path`."""
        models = dict(self.models)
        for task in TASKS.values():
            if task.model_option in options:
                models[task.name] = _model(options.pop(task.model_option))
        readers: dict[str, Any] = {"only": _tasks, "language": language_of, "vowels": listed}
        readers["whisper_model"] = lambda m: str(Path(m).absolute() if Path(m).is_dir() else m)
        readers |= dict.fromkeys(FILE_OPTIONS, lambda path: Path(path).absolute() if path else None)
        values = {
            _FIELDS.get(name, name): readers[name](value) if name in readers else value
            for name, value in options.items()
        }
        return replace(self, models=models, **values)

    def model(self, task: str) -> str:
        return self.models.get(task, DEFAULT_MODEL)


def _tasks(only: str | Sequence[str]) -> tuple[str, ...]:
    names = {name.lower() for name in listed(only)}
    if not names or not names <= set(TASKS):
        raise UsageError(f'--only cannot be "{only}". Choose among {",".join(TASKS)}.')
    return tuple(name for name in TASKS if name in names)


def _model(name: str | Path) -> str:
    return str(Path(name).absolute() if Path(name).suffix and Path(name).is_file() else name)


def listed(items: str | Sequence[str]) -> tuple[str, ...]:
    return tuple(items.replace(",", " ").split() if isinstance(items, str) else items)
