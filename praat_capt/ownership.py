"""One rule for every file that is written: only our own bytes are replaced without a backup."""

import contextlib
import itertools
import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from praat_capt.files import file_hash, hash_of, replacing

PRIVATE = ".capt"
"""The hidden folder that remembers what was written beside it."""
BACKUPS = "backups"


@dataclass(frozen=True)
class OutputFolder:
    """Writes files by that rule. Each has a receipt of its own, so workers can share the folder."""

    path: Path
    backups: list[Path] = field(default_factory=list, compare=False)
    """The copies that this object has made, which the user should be told of."""

    @contextlib.contextmanager
    def replacing(self, name: str) -> Iterator[BinaryIO]:
        """A file to write to. It appears only once it is complete."""

        def make_way(complete: Path) -> None:
            new, old = file_hash(complete), file_hash(self.path / name)
            is_ours = old in (None, new, *self._hashes(name))
            if not is_ours:
                self.back_up(self.path / name, name)
            self.claim(name, new, old if is_ours else None)  # a kill may leave the old one there

        with replacing(self.path / name, make_way) as file:
            yield file

    def remove(self, name: str) -> None:
        if (self.path / name).is_file() and not self.wrote(name):
            self.back_up(self.path / name, name)
        (self.path / name).unlink(missing_ok=True)
        self._receipt(name).unlink(missing_ok=True)

    def wrote(self, name: str) -> bool:
        """Whether a file is there, and still as it was written."""
        return bool(hashes := self._hashes(name)) and file_hash(self.path / name) in hashes

    def written(self) -> list[str]:
        """The names of the files that were written, whatever has become of them since."""
        receipts = map(_read, (self.path / PRIVATE).glob("*.written"))
        return sorted(receipt[0] for receipt in receipts if receipt)

    def wrote_the_like_of(self, path: Path) -> bool:
        """Whether a file's bytes were written here, under any name."""
        content = file_hash(path)
        return any(content in self._hashes(name) for name in self.written())

    def has_receipt(self, name: str) -> bool:
        return bool(self._hashes(name))

    def claim(self, name: str, *hashes: str | None) -> None:
        """Note that a file with one of these hashes may be replaced."""
        self._receipt(name).parent.mkdir(parents=True, exist_ok=True)
        self._receipt(name).write_text(json.dumps([name, *filter(None, hashes)]))

    def back_up(self, path: Path, name: str) -> Path:
        """Copy a file to `backups/STEM.N.SUFFIX`, never over an earlier copy."""
        plain = self.path / BACKUPS / name
        numbered = (plain.with_stem(f"{plain.stem}.{n}") for n in itertools.count(1))
        copy = next(candidate for candidate in numbered if not candidate.exists())
        with path.open("rb") as original, replacing(copy) as file:
            shutil.copyfileobj(original, file)
        self.backups.append(copy)
        return copy

    def _hashes(self, name: str) -> list[str]:
        return _read(self._receipt(name))[1:]

    def _receipt(self, name: str) -> Path:
        return self.path / PRIVATE / f"{hash_of(ascii(name).encode())}.written"


def _read(receipt: Path) -> list[str]:
    """Empty where it is lost or damaged, which costs no more than a needless backup."""
    try:
        return json.loads(receipt.read_bytes())
    except (OSError, ValueError):
        return []
