"""What is to be done for each recording, and whether it has been done already."""

import functools
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from praat_capt import __version__
from praat_capt.batch.finding import Inputs, RecordingFiles
from praat_capt.batch.folder import ResultsFolder, StoredState
from praat_capt.corrections.archive import remembered
from praat_capt.errors import UsageError
from praat_capt.files import file_hash, hash_of, same_file, stamp
from praat_capt.inference.catalogue import SHIPPED, model_path
from praat_capt.settings import DEFAULT_MODEL, FILE_OPTIONS, Settings
from praat_capt.tasks.table import TASKS


@dataclass(frozen=True)
class RunPlan:
    inputs: Inputs
    folder: ResultsFolder
    in_place: bool = False
    overwrite: bool = False

    @property
    def settings(self) -> Settings:
        return self.inputs.settings

    @functools.cached_property
    def digest(self) -> str:
        """Of all that every result depends on. Files count by their content, not their place."""
        chosen = [model_path(task, self.settings.model(task)) for task in TASKS]
        models = dict.fromkeys([*chosen, *sorted(SHIPPED.glob(f"*-{DEFAULT_MODEL}.onnx"))])
        files = [*(getattr(self.settings, name) for name in FILE_OPTIONS), *models]
        placeless = self.settings.with_options(device="cpu", **dict.fromkeys(FILE_OPTIONS))
        contents = [path and str(file_hash(path)) for path in files]
        return digest_of(__version__, replace(placeless, models={}), contents)


@dataclass(frozen=True)
class Job:
    """One recording of a run."""

    files: RecordingFiles
    run: RunPlan
    state: StoredState | None = None
    """Once it is measured: what from, still without what describes the result."""
    seen: Mapping[Path, str | None] = field(default_factory=dict)
    """Once it is measured: the hashes of the grids that its result replaces, the earlier first."""
    needs_backup: bool = False
    """Once it is measured: the earlier result holds something that the new one will not."""

    @property
    def textgrid(self) -> Path:
        """Where the result goes."""
        if self.run.in_place:
            return self.files.grid or self.files.sound.with_suffix(".TextGrid")
        return self.run.folder.result(self.files.stem)

    def recipe(self) -> str:
        files, folder = self.files, self.run.folder
        places = folder.relative(files.sound), folder.relative(self.textgrid)
        return digest_of(self.run.digest, files.speakers, places, file_hash(files.transcript))

    def companions(self) -> dict[str, str | None]:
        """The hashes of the input grid and the transcript, by their paths."""
        paths = (path for path in (self.files.grid, self.files.transcript) if path)
        return {
            self.run.folder.relative(path): file_hash(path)
            for path in paths
            if not same_file(path, self.textgrid)
        }

    def is_result(self, path: Path | None, state: StoredState | None) -> bool:
        """Whether a file is the one that was last written for this recording."""
        return state is not None and same_file(path, self.run.folder.locate(state.textgrid))


def check(job: Job, state: StoredState | None) -> None:
    """Refuse to write over an input, or over the result of another recording of the same name."""
    files, run = job.files, job.run
    is_input = same_file(files.grid, job.textgrid)
    if is_input and not run.in_place and not job.is_result(files.grid, state):
        raise UsageError(
            f"{files.grid} is an input, and its result would replace it.",
            "Choose another folder with {-o}, or add {--in-place}.",
        )
    if state is None or run.overwrite:
        return
    earlier = run.folder.locate(state.sound)
    is_other = earlier.is_file() and not same_file(earlier, files.sound)
    if is_other and file_hash(files.sound) != state.sound_hash:
        raise UsageError(
            f"{files.sound} would share the result {files.stem}.TextGrid with {earlier}, which was "
            "done earlier.",
            "Choose another folder with {-o}, or replace it with {--overwrite}.",
        )


def is_current(job: Job, state: StoredState) -> bool:
    """Whether nothing of this recording's own has changed since its result was written."""
    files, folder = job.files, job.run.folder
    try:
        return (
            not job.run.overwrite
            and not files.fault
            and state.recipe == job.recipe()
            and state.source_hash == file_hash(files.grid)
            and state.textgrid_hash == file_hash(job.textgrid)
            and (state.decoded is None or folder.locate(state.decoded).exists())
            and _is_same_sound(files.sound, state, folder)
        )
    except OSError:  # doing it again will say what is wrong
        return False


def _is_same_sound(sound: Path, state: StoredState, folder: ResultsFolder) -> bool:
    now = stamp(sound)
    if now == state.sound_stamp:
        # Windows gives no time of last change, only the date, which programs can set back.
        return sys.platform != "win32" or file_hash(sound) == state.sound_hash
    if now[0] != state.sound_stamp[0] or file_hash(sound) != state.sound_hash:
        return False
    if body := folder.body(state.file):  # it was only copied or touched: spare the next run this
        folder.commit(replace(state, sound_stamp=now), body)
    return body is not None


def digest_of(*parts: object) -> str:
    return hash_of(ascii(parts).encode())


def is_annotated(job: Job) -> bool:
    """Whether the result has `capt-` tiers that an earlier run wrote."""
    grid = job.textgrid
    if not has_capt_tiers(grid):
        return False
    if not job.run.in_place or job.is_result(grid, job.run.folder.state(job.files.file)):
        return True
    return bool(remembered(grid, str(file_hash(job.files.sound))))


def has_capt_tiers(grid: Path) -> bool:
    """Without reading it as a TextGrid. The zeros are UTF-16's."""
    return grid.is_file() and b"capt-" in grid.read_bytes().replace(b"\0", b"")
