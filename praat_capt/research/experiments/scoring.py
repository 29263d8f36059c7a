"""Score an experiment from its listeners' result files."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from praat_capt.errors import CaptError
from praat_capt.research.evaluation.tables import Table
from praat_capt.research.experiments import choice_scores, dictation_scores, nativeness_scores
from praat_capt.research.experiments.answers import read_answers, read_manifest


def score(folder: Path, results: Sequence[Path] = ()) -> tuple[list[Table], list[str]]:
    """The tables, and what the researcher should know about them."""
    kind, english = read_manifest(folder)
    answers, notes = read_answers(folder, results)
    if kind != "dictation":  # where an empty answer is one: nothing was understood
        unanswered = Counter(answer.listener for answer in answers if not answer.response)
        notes += [f"{name} left {n} trials unanswered." for name, n in unanswered.items()]
        answers = [answer for answer in answers if answer.response]
    if not answers:
        raise CaptError("No trial was answered. Save the results after the last trial.")
    if kind == "nativeness":
        return nativeness_scores.score(answers), notes
    scorer = choice_scores if kind == "choice" else dictation_scores
    tables, remarks = scorer.score(answers, english)
    return [table for table in tables if table.rows], notes + remarks
