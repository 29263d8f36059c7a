"""Results of 0.1.0 that nothing records. Its answers differ from today's, unedited."""

import re
from collections.abc import Iterable
from dataclasses import replace

from praat_capt.corrections.baseline import Baseline
from praat_capt.corrections.edits import capt_tiers
from praat_capt.intervals import Interval, touching
from praat_capt.settings import DEFAULT_MODEL, Settings
from praat_capt.tasks.table import ASPIRATION, CONSONANT, PROFICIENCY, VOWEL, Task
from praat_capt.textgrid import Grid

_SCORE = re.compile(r"\d+\.\d")
_UNTYPED_SCORE = re.compile(r"\d+\.[0-46-9]")
"""People rate in whole or half points, and write no ".0"."""
_SCORES_APART = 1.5


def could_be_its_result(grid: Grid) -> bool:
    """Scores show that a model wrote the tiers, and the missing consonants which one."""
    return _has_tier(grid, PROFICIENCY) and not _has_tier(grid, CONSONANT)


def _has_tier(grid: Grid, task: Task) -> bool:
    return task.tier in " ".join(capt_tiers(grid)).lower()


def its_settings(grid: Grid, settings: Settings) -> Settings | None:
    """With its default vowel model, unless the grid or the settings rule that out."""
    if _has_tier(grid, CONSONANT) or settings.model(VOWEL.name) != DEFAULT_MODEL:
        return None
    return settings.with_options(vowel_model="embeddings")


def with_its_answers_unedited(kept: Baseline, fresh: Baseline, names: Iterable[str]) -> Baseline:
    """A kept VOT or score is no edit if it is near today's, as a model could have written it."""
    histories = dict(kept.histories)
    for name in fresh.histories.keys() & set(names):
        history, today = histories[name], fresh.histories[name].entries
        for task, is_its in ((ASPIRATION, _is_its_vot), (PROFICIENCY, _is_its_score)):
            if task.tier in name.lower():
                entries = (
                    replace(entry, edited=False)
                    if any(is_its(entry, today[n]) for n in touching(today, entry))
                    else entry
                    for entry in history.entries
                )
                histories[name] = replace(history, entries=tuple(entries))
    return replace(kept, histories=histories)


def _is_its_vot(vot: Interval, today: Interval) -> bool:
    return vot.label == today.label and _is_in_whole_ms(vot)


def _is_its_score(score: Interval, today: Interval) -> bool:
    if not (_UNTYPED_SCORE.fullmatch(score.label) and _SCORE.fullmatch(today.label)):
        return False
    return abs(float(score.label) - float(today.label)) <= _SCORES_APART


def _is_in_whole_ms(span: Interval) -> bool:
    """As a boundary that was dragged hardly ever is."""
    return all(round(time * 1000, 3) % 1 == 0 for time in (span.start, span.end))
