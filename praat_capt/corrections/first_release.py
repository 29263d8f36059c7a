"""Results of 0.1.0 that nothing records. Its VOTs and vowels differ from today's, unedited."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from praat_capt.corrections.baseline import Baseline, TierEntry
from praat_capt.corrections.edits import capt_tiers
from praat_capt.intervals import Interval, touching
from praat_capt.settings import DEFAULT_MODEL, Settings
from praat_capt.tasks.table import ASPIRATION, CONSONANT, PROFICIENCY, VOWEL
from praat_capt.textgrid import Grid


def could_be_its_result(grid: Grid) -> bool:
    """Scores show that a model wrote the tiers, and the missing consonants which one."""
    names = " ".join(capt_tiers(grid)).lower()
    return PROFICIENCY.tier in names and CONSONANT.tier not in names


def its_settings(grid: Grid, settings: Settings) -> Settings | None:
    """With its default vowel model, unless the grid or the settings rule that out."""
    has_consonants = CONSONANT.tier in " ".join(capt_tiers(grid)).lower()
    if has_consonants or settings.model(VOWEL.name) != DEFAULT_MODEL:
        return None
    return settings.with_options(vowel_model="embeddings")


def with_its_vots_unedited(kept: Baseline, fresh: Baseline, names: Iterable[str]) -> Baseline:
    """A kept VOT is no edit if it has today's label, and times that a model could have written."""
    histories = dict(kept.histories)
    for name in names:
        if ASPIRATION.tier in name.lower() and name in fresh.histories:
            history = histories[name]
            entries = (_judged(vot, fresh.histories[name].entries) for vot in history.entries)
            histories[name] = replace(history, entries=tuple(entries))
    return replace(kept, histories=histories)


def _judged(vot: TierEntry, predictions: Sequence[TierEntry]) -> TierEntry:
    labels = {predictions[n].label for n in touching(predictions, vot)}
    return replace(vot, edited=False) if vot.label in labels and _is_in_whole_ms(vot) else vot


def _is_in_whole_ms(span: Interval) -> bool:
    """As a boundary that was dragged hardly ever is."""
    return all(round(time * 1000, 3) % 1 == 0 for time in (span.start, span.end))
