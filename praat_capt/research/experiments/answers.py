"""The listeners' answers, each with what the experiment's key says about its stimulus."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from praat_capt.errors import CaptError, UsageError
from praat_capt.files import Row, read_table, read_text
from praat_capt.research.evaluation.agreement_answers import answer_files, read_rows
from praat_capt.research.experiments.folder import KEY, MANIFEST, RESULTS

_KEY_COLUMNS = ("stimulus", "role", "file", "speaker", "group", "text")


@dataclass(frozen=True)
class Answer:
    listener: str
    stimulus: Row
    response: str
    source: Path

    def button(self, buttons: int) -> int:
        if self.response not in map(str, range(1, buttons + 1)):
            raise CaptError(
                f'{self.source} has the answer "{self.response}", but the buttons are 1 to '
                f"{buttons}. Give the file as Praat saved it."
            )
        return int(self.response)


def read_manifest(folder: Path) -> tuple[str, bool]:
    """The experiment's kind, and whether it is in English."""
    try:
        manifest = json.loads(read_text(folder / MANIFEST))
        return manifest["kind"], manifest["english"]
    except (CaptError, ValueError, KeyError, TypeError):
        raise UsageError(
            f"{folder} is not an experiment: its {MANIFEST} is missing or damaged. "
            "Give the folder that `praat-capt experiment create` wrote."
        ) from None


def read_answers(folder: Path, paths: Sequence[Path]) -> tuple[list[Answer], list[str]]:
    """The answers in some files or folders, or else in the experiment's own; and notes."""
    key = {row["stimulus"]: row for row in read_table(folder / KEY, _KEY_COLUMNS)}
    places = paths or list(folder.glob(RESULTS))
    files = [file for path in places for file in (answer_files(path) if path.is_dir() else [path])]
    if not files:
        raise CaptError(
            f"There are no answers in {paths[0] if paths else folder / RESULTS}. "
            f"Open {folder / 'run.praat'} in Praat and run it, once for each listener."
        )
    answers: list[Answer] = []
    notes = []
    originals: dict[bytes, Path] = {}
    stems = [file.stem for file in files]
    for file in files:
        found = list(_answers(file, file.stem if stems.count(file.stem) == 1 else str(file), key))
        digest = hashlib.sha256(file.read_bytes()).digest()
        if digest in originals:
            notes.append(f"{file} is the same as {originals[digest]}. Check that it is no copy.")
        originals.setdefault(digest, file)
        answers += found
    return answers, notes


def _answers(file: Path, listener: str, key: Mapping[str, Row]) -> Iterator[Answer]:
    """A table that Praat collected from several listeners' results names each as a subject."""
    rows = read_rows(file, ["stimulus"])
    if "response" not in rows[0]:
        raise CaptError(f"{file} has no response column. Give the file as Praat saved it.")
    several = len({row.get("subject") for row in rows}) > 1
    seen = set()
    for row in rows:
        if row["stimulus"] not in key:
            raise CaptError(
                f'{file} answers "{row["stimulus"]}", which is not in {KEY}. '
                "It belongs to another experiment: move it away."
            )
        name = row["subject"] if several else listener
        if (name, row["stimulus"]) in seen:
            raise CaptError(
                f'{file} has two answers by {name} to "{row["stimulus"]}". '
                "Give each listener a file, or a name in a subject column."
            )
        seen.add((name, row["stimulus"]))
        yield Answer(name, key[row["stimulus"]], row["response"].strip(), file)
