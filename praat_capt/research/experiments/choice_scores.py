"""The thesis's tables: the vowel really said (true), meant (target) and picked (choice)."""

from collections.abc import Iterator, Mapping, Sequence

from praat_capt.errors import CaptError
from praat_capt.research.evaluation import agreement
from praat_capt.research.evaluation.tables import Cell, Table
from praat_capt.research.evaluation.tokens import grouped
from praat_capt.research.experiments.answers import Answer
from praat_capt.research.experiments.choice import MODEL_COLUMN
from praat_capt.research.experiments.design import TEST
from praat_capt.research.experiments.folder import KEY
from praat_capt.research.experiments.words import plain, vowel_named

_Trial = Mapping[str, str]
"""A stimulus's row of the key, with the listener, the chosen `response` and its vowel `choice`."""


def score(answers: Sequence[Answer], english: bool) -> tuple[list[Table], list[str]]:
    """Fillers are not scored."""
    trials = [_trial(answer, english) for answer in answers if answer.stimulus["role"] == TEST]
    if not trials:
        raise CaptError("Only fillers were answered. Have a listener finish the experiment.")
    stimuli = _stimuli(trials)
    columns = ["listener", "stimulus", "file", "speaker", "group", "text", "response"]
    columns += ["target", "true", "choice"]
    tables = [
        _accuracy(trials),
        _by_vowel(trials),
        agreement.confusions(_pairs(trials, "target", "choice"), "target", "choice"),
        agreement.chi_square((t["group"], t["choice"] == t["target"]) for t in trials),
        _models(trials),
        _speakers(trials),
        Table("answers", "Every answer", columns, [[t[c] for c in columns] for t in trials]),
    ]
    corrected = sum(trial.get("corrected", "").upper() == "TRUE" for trial in stimuli)
    note = (
        f"{corrected} of the {len(stimuli)} true vowels were corrected in a capt-vowel tier. "
        f"Unless a person checked them there or in {KEY}, the rest are the first model's answers."
    )
    return tables, [note]


def _trial(answer: Answer, english: bool) -> _Trial:
    button, row = answer.button(4), answer.stimulus
    if missing := {"target", "true", f"button_{button}", f"vowel_{button}"} - set(row):
        raise CaptError(f"{KEY} has lost its column {min(missing)}. Put it back.")
    chosen = {"response": row[f"button_{button}"], "choice": row[f"vowel_{button}"]}
    return {**row, "listener": answer.listener, "true": vowel_named(row["true"], english), **chosen}


def _stimuli(trials: Sequence[_Trial]) -> list[_Trial]:
    """One trial of each stimulus, for what does not depend on the listeners."""
    return list({trial["stimulus"]: trial for trial in trials}.values())


def _pairs(trials: Sequence[_Trial], first: str, second: str) -> list[agreement.Pair]:
    """A model that skipped a vowel is wrong about it."""
    return [(trial[first], trial[second]) for trial in trials if trial[first]]


def _share(trials: Sequence[_Trial], first: str, second: str) -> float:
    return agreement.share_agreeing(_pairs(trials, first, second))


def _kappa(trials: Sequence[_Trial], first: str, second: str) -> float:
    return agreement.cohen_kappa(_pairs(trials, first, second)).value


def _by_group(trials: Sequence[_Trial]) -> Iterator[tuple[str, Sequence[_Trial]]]:
    yield "all", trials
    groups = grouped(trials, lambda trial: trial["group"])
    yield from ((name, groups[name]) for name in sorted(groups) if name)


def _accuracy(trials: Sequence[_Trial]) -> Table:
    rows: list[list[Cell]] = [
        [
            group,
            len(own),
            _share(_stimuli(own), "true", "target"),
            _share(own, "true", "choice"),
            _share(own, "target", "choice"),
            _kappa(own, "true", "choice"),
            _between_listeners(own),
        ]
        for group, own in _by_group(trials)
    ]
    columns = ["group", "answers", "true_target", "true_choice", "choice_target"]
    columns += ["kappa_true_choice", "fleiss_kappa"]
    return Table("accuracy", "How often the vowels match", columns, rows)


def _between_listeners(trials: Sequence[_Trial]) -> float:
    listeners = len({trial["listener"] for trial in trials})
    by_stimulus = grouped(trials, lambda trial: trial["stimulus"]).values()
    return agreement.fleiss_kappa(
        [[trial["choice"] for trial in own] for own in by_stimulus if len(own) == listeners]
    )


def _by_vowel(trials: Sequence[_Trial]) -> Table:
    rows: list[list[Cell]] = [
        [
            target,
            group,
            len(own),
            _share(_stimuli(own), "true", "target"),
            _share(own, "target", "choice"),
        ]
        for target, said in sorted(grouped(trials, lambda trial: trial["target"]).items())
        for group, own in _by_group(said)
    ]
    columns = ["target", "group", "answers", "true_target", "choice_target"]
    return Table("vowels", "By target vowel", columns, rows)


def _models(trials: Sequence[_Trial]) -> Table:
    rows: list[list[Cell]] = [
        [
            column.removeprefix(MODEL_COLUMN),
            group,
            _share(_stimuli(own), "true", column),
            _share(_stimuli(own), "target", column),
            _kappa(own, "choice", column),
        ]
        for column in trials[0]
        if column.startswith(MODEL_COLUMN)
        for group, own in _by_group(trials)
    ]
    columns = ["model", "group", "model_true", "model_target", "kappa_model_choice"]
    return Table("models", "The models against the vowels and the listeners", columns, rows)


def _speakers(trials: Sequence[_Trial]) -> Table:
    rows: list[list[Cell]] = [
        [speaker, 100 * sum(plain(t["response"]) == plain(t["text"]) for t in own) / len(own)]
        for speaker, own in sorted(grouped(trials, lambda trial: trial["speaker"]).items())
    ]
    title = "Percent of each speaker's words that were identified"
    return Table("speakers", title, ["speaker", "intelligibility"], rows)
