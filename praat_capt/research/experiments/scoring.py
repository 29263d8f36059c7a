"""Score an experiment from its listeners' result files."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import ModuleType

from praat_capt.errors import CaptError, UsageError
from praat_capt.files import Row, file_hash, read_table, read_text
from praat_capt.languages import ENGLISH, UNDETERMINED, Language
from praat_capt.research.evaluation.answer_files import answer_files, read_rows
from praat_capt.research.experiments import choice, dictation, nativeness
from praat_capt.research.experiments.design import Answer, Scoring
from praat_capt.research.experiments.folder import KEY, MANIFEST, RESULTS, SCRIPT

_KINDS = {"choice": choice, "nativeness": nativeness, "dictation": dictation}
_KEY_COLUMNS = ("stimulus", "role", "file", "speaker", "group", "text")


def score(folder: Path, results: Sequence[Path] = ()) -> Scoring:
    kind, language = _manifest(folder)
    screen = kind.SCREEN
    answers, notes = _read_answers(folder, results, screen.buttons if screen else 0)
    if screen:  # typed, an empty answer is one: nothing was understood
        unanswered = Counter(answer["listener"] for answer in answers if not answer["response"])
        notes += [f"{name} left {n} trials unanswered." for name, n in unanswered.items()]
        answers = [answer for answer in answers if answer["response"]]
    if not answers:
        raise CaptError("No trial was answered. Save the results after the last trial.")
    tables, remarks = kind.score(answers, language)
    return [table for table in tables if table.rows], notes + remarks


def _manifest(folder: Path) -> tuple[ModuleType, Language]:
    """The experiment's kind, and as much of its language as scoring needs."""
    try:
        manifest = json.loads(read_text(folder / MANIFEST))
        return _KINDS[manifest["kind"]], ENGLISH if manifest["english"] else UNDETERMINED
    except (CaptError, ValueError, KeyError, TypeError):
        raise UsageError(
            f"{folder} is not an experiment: its {MANIFEST} is missing or damaged. "
            "Give the folder that `praat-capt experiment create` wrote."
        ) from None


def _read_answers(
    folder: Path, paths: Sequence[Path], buttons: int
) -> tuple[list[Answer], list[str]]:
    """The answers in some files or folders, or else in the experiment's own; and notes."""
    key = {row["stimulus"]: row for row in read_table(folder / KEY, _KEY_COLUMNS)}
    places = paths or list(folder.glob(RESULTS))
    files = [file for path in places for file in (answer_files(path) if path.is_dir() else [path])]
    if not files:
        raise CaptError(
            f"There are no answers in {paths[0] if paths else folder / RESULTS}. "
            f"Open {folder / SCRIPT} in Praat and run it, once for each listener."
        )
    answers: list[Answer] = []
    notes = []
    originals: dict[str | None, Path] = {}
    stems = [file.stem for file in files]
    for file in files:
        listener = file.stem if stems.count(file.stem) == 1 else str(file)
        answers += _answers(file, listener, key, buttons)
        if (digest := file_hash(file)) in originals:
            notes.append(f"{file} is the same as {originals[digest]}. Check that it is no copy.")
        originals.setdefault(digest, file)
    return answers, notes


def _answers(file: Path, listener: str, key: Mapping[str, Row], buttons: int) -> Iterator[Answer]:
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
        response = row["response"].strip()
        if buttons and response not in ("", *map(str, range(1, buttons + 1))):
            raise CaptError(
                f'{file} has the answer "{response}", but the buttons are 1 to {buttons}. '
                "Give the file as Praat saved it."
            )
        yield {**key[row["stimulus"]], "listener": name, "response": response}
