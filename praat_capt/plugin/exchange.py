"""What a Praat script asks, and what it is told to do in return.

The other side is praat_scripts/procedures/bridge.praat. Every file of one exchange has the
request's stem, and the script deletes them all.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from praat_capt.errors import parts_of
from praat_capt.files import decoded_text
from praat_capt.plugin.wording import in_praat_terms

Cell = str | float | None

ENCODING = "utf-16"
"""The one encoding that Praat reads whatever its text reading preferences are."""

_MOST_ERRORS = 5
"""What fits in Praat's dialog."""


@dataclass(frozen=True)
class PraatObject:
    """An entry of the Objects list, saved at `path`.

    A sound that only an editor has gets the id 0. A review Table has the kind `Review`, and its
    TextGrid's id, or 0 where that is not known.
    """

    kind: str
    id: int
    name: str
    path: str

    @property
    def is_sound(self) -> bool:
        return self.kind in ("Sound", "LongSound")

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


@dataclass(frozen=True)
class Request:
    """`command` names the script and the function in `module` that serves it."""

    command: str
    fields: dict[str, str]
    objects: tuple[PraatObject, ...]
    plugin: Path
    module: str = ""

    @classmethod
    def read(cls, path: Path) -> "Request":
        data = json.loads(decoded_text(path), strict=False)
        objects = tuple(PraatObject(*entry) for entry in data["objects"])
        return cls(data["command"], data["fields"], objects, path.parents[1], data["module"])

    def text(self, name: str) -> str:
        return self.fields.get(name, "").strip()

    def given(self, *names: str) -> dict[str, str]:
        """Those of these fields that are not empty."""
        return {name: self.text(name) for name in names if self.text(name)}

    def ticked(self, name: str) -> bool:
        return self.text(name) == "1"

    def path(self, name: str) -> Path | None:
        """A file or folder field. Praat turns an empty one into the running script's folder."""
        text = self.text(name)
        return Path(text) if text and Path(text) != self.plugin else None

    def file(self, name: str) -> Path | None:
        return None if self.text(name).endswith(("/", "\\")) else self.path(name)


class Reply:
    """Steps for the script to take, in order. None of them is script text."""

    def __init__(self, request_path: Path) -> None:
        self.request_path = request_path
        self._steps: list[tuple[str, str]] = []
        self._notes: list[str] = []
        self.errors: list[str] = []

    def add_object(self, name: str) -> Path:
        """Have Praat read the file that the caller now writes at the returned path."""
        path = self.request_path.with_suffix(f".out{len(self._steps)}")
        self._steps += [("read", str(path)), ("name", name)]
        return path

    def add_table(self, name: str, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Path:
        _write_table(path := self.add_object(name), columns, rows)
        return path

    def link(self, grid_id: int | None = None) -> None:
        """Tie the review Table just added to a TextGrid: by default, the one added before it."""
        self._steps.append(("link", str(grid_id or "")))

    def select(self, object_id: int | None = None) -> None:
        """By default, the object just added. If nothing is selected, the selection stays."""
        self._steps.append(("select", str(object_id or "")))

    def edit(self, grid_id: int) -> None:
        """The TextGrid that the next steps change."""
        self.step("edit", grid_id)

    def step(self, name: str, value: object) -> None:
        self._steps.append((name, str(value)))

    def inform(self, text: str) -> None:
        """Add a paragraph to what the Info window will show."""
        self._notes.append(text)

    def fail(self, message: str) -> None:
        """Add to the error that is shown once the other steps are done."""
        self.errors.append(in_praat_terms(parts_of(message)))

    def send(self) -> None:
        errors, more = self.errors[:_MOST_ERRORS], len(self.errors) - _MOST_ERRORS
        errors += [f"{more} more failed."] if more > 0 else []
        texts = {"info": "\n\n".join(filter(None, self._notes)), "error": "\n".join(errors)}
        steps = [*self._steps, *((step, text) for step, text in texts.items() if text)]
        _write_table(self.request_path.with_suffix(".status"), ("step", "value"), steps)


def _write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """In Praat's own format, as its CSV reader takes neither line ends in cells nor no rows."""
    lines = [_table_line(row) for row in rows]
    header = ['File type = "ooTextFile"', 'Object class = "Table"', _table_line(columns)]
    path.write_bytes("\n".join([*header, str(len(lines)), *lines, ""]).encode(ENCODING, "replace"))


def _table_line(cells: Sequence[Cell]) -> str:
    texts = ("" if cell is None else str(cell).replace('"', '""') for cell in cells)
    return " ".join([str(len(cells)), *(f'"{text}"' for text in texts)])
