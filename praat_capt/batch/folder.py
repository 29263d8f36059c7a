"""A results folder, and what it remembers of each recording. docs/outputs.md has the format."""

import contextlib
import functools
import gzip
import json
import os
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path

from praat_capt.batch.body import StoredBody, compact
from praat_capt.errors import UsageError
from praat_capt.files import file_hash, hash_of, key_of, replacing, write_atomically
from praat_capt.ownership import PRIVATE, OutputFolder

FORMAT = 1

_STATE, _PENDING = ".jsonl.gz", ".pending"
_DAMAGED = (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError)


@dataclass(frozen=True)
class StoredState:
    """How a recording's result was made. Paths are as `ResultsFolder.relative` writes them."""

    file: str
    sound: str
    sound_hash: str
    sound_stamp: list[int]
    """While it is the same, the sound need not be read to know its hash."""
    source_hash: str | None
    """Of the input grid's bytes, as `source_digest` is of its tiers."""
    source_digest: str | None
    companions: dict[str, str | None]
    """For a run that does not include the recording to see whether its inputs have changed."""
    textgrid: str
    decoded: str | None
    """The WAV file made for Praat, of a sound that it cannot read."""
    edited: bool
    recipe: str
    """The digest of the options, the models, the transcript and the release."""
    key: str
    """The digest of all that the recording was measured from."""
    textgrid_hash: str = ""
    textgrid_digest: str = ""
    company: str = ""
    """The digest of the keys of all the recordings that were pooled with it."""
    columns: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class ResultsFolder:
    path: Path

    @property
    def private(self) -> Path:
        return self.path / PRIVATE

    def relative(self, path: Path) -> str:
        """A path that still holds when the folder moves together with the corpus."""
        real = os.path.join(os.path.realpath(path.parent), path.name)  # noqa: PTH118 - far quicker
        with contextlib.suppress(ValueError):  # it may be on another drive
            real = os.path.relpath(real, self._real)
        return real.replace(os.sep, "/")

    def locate(self, relative: str) -> Path:
        return Path(os.path.normpath(self._real / relative))

    def state(self, file: str) -> StoredState | None:
        """None also where it is damaged: a result without a state is treated with care."""
        path = self._path(file)
        self._settle(path.with_suffix(_PENDING))
        return self._read(path)

    def states(self) -> Iterator[StoredState]:
        return filter(None, map(self._read, self.state_files()))

    def state_files(self) -> list[Path]:
        return sorted(self.private.glob(f"*{_STATE}"))

    def body(self, file: str) -> StoredBody | None:
        try:
            with gzip.open(self._path(file)) as lines:
                lines.readline()
                return StoredBody.parse(lines)
        except _DAMAGED:
            return None

    def forget(self, file: str) -> None:
        self._path(file).unlink()

    def result(self, stem: str) -> Path:
        return self.path / f"{stem}.TextGrid"

    @property
    def outputs(self) -> OutputFolder:
        return OutputFolder(self.path)

    def outputs_at(self, path: Path) -> tuple[OutputFolder, str]:
        """Who answers for a file, this folder or else the file's own, and its name there."""
        name = self.relative(path)
        is_inside = self.locate(name).is_relative_to(self._real)
        return (self.outputs, name) if is_inside else (OutputFolder(path.parent), path.name)

    def commit(self, state: StoredState, body: StoredBody, textgrid: Sequence[bytes] = ()) -> None:
        """Write a result and its state, such that a kill at any moment leaves them in step."""
        path = self._path(state.file)
        with (
            replacing(path.with_suffix(_PENDING)) as file,
            gzip.GzipFile("", "wb", compresslevel=1, fileobj=file, mtime=0) as packed,
        ):
            packed.write(compact({"format": FORMAT, **vars(state)}) + b"\n")
            packed.writelines(body.pieces())
        if textgrid:
            write_atomically(self.locate(state.textgrid), *textgrid)
        path.with_suffix(_PENDING).replace(path)

    def tidy(self, textgrids: Iterable[Path]) -> None:
        """Clear up after a process that was killed."""
        for pending in self.private.glob(f"*{_PENDING}"):
            self._settle(pending)
        for folder in {self.path, self.private, *(path.parent for path in textgrids)}:
            for partial in filter(_is_partial, folder.glob(".*.partial")):
                with contextlib.suppress(OSError):
                    partial.unlink()

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """The system frees the lock when its process ends, however that happens."""
        import filelock

        made = [folder for folder in (self.private, self.path) if not folder.exists()]
        try:
            self.private.mkdir(parents=True, exist_ok=True)
            held = filelock.FileLock(self.private / "lock", timeout=0).acquire()
        except filelock.Timeout:
            raise UsageError(
                f"{self.path}: another run is writing to this folder.",
                "Wait for it to end, or choose another folder with {-o}.",
            ) from None
        except OSError as error:
            raise UsageError(
                f"{self.path} cannot be written ({error.strerror}).",
                "Choose another folder with {-o}.",
            ) from None
        try:
            with held:
                yield
        except UsageError:
            if made and not self.state_files():  # a wrong call leaves nothing behind
                with contextlib.suppress(OSError):
                    (self.private / "lock").unlink(missing_ok=True)
                    for folder in made:
                        folder.rmdir()
            raise

    @functools.cached_property
    def _real(self) -> Path:
        return self.path.resolve()

    def _path(self, file: str) -> Path:
        return self.private / f"{hash_of(ascii(key_of(file)).encode())}{_STATE}"

    def _settle(self, pending: Path) -> None:
        """A pending state holds if its TextGrid was written."""
        state = self._read(pending)
        if state and file_hash(self.locate(state.textgrid)) == state.textgrid_hash:
            pending.replace(self._path(state.file))
        elif pending.exists():
            pending.unlink()

    def _read(self, path: Path) -> StoredState | None:
        try:
            with gzip.open(path) as lines:
                header = json.loads(lines.readline())
            if header["format"] > FORMAT:
                raise UsageError(f"{self.path} is from a later praat-capt. Upgrade praat-capt.")
            header["columns"] = _layout(json.dumps(header["columns"]))
            return StoredState(**{item.name: header[item.name] for item in fields(StoredState)})
        except _DAMAGED:
            return None


def _is_partial(path: Path) -> bool:
    """One of ours, and not another program's."""
    return bool(re.fullmatch(r"\.[0-9a-f]+\.partial", path.name))


@functools.lru_cache(maxsize=64)
def _layout(columns: str) -> dict[str, list[str]]:
    """One for all the states that have these columns, which are most of a state."""
    return json.loads(columns)
